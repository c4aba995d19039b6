"""The supplements: their files, makers and licences."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

from sumwise.lab.data.rows import DataSet, Row
from sumwise.lab.data.sources.mirror import fetch, pins
from sumwise.lab.data.sources.own import written_files
from sumwise.lab.data.sources.public import PUBLIC_SETS
from sumwise.lab.data.supplements import chinese, english
from sumwise.lab.data.supplements.cache import cached_rows

_GSM8K = PUBLIC_SETS["gsm8k"].files
_UNSTATED = "none stated"

Reader = Callable[[Sequence[Path], str], Iterable[Row]]


def _supplement(
    name: str, reader: Reader, files: Sequence[str], about: str, licence: str, *, answers_only: bool = False
) -> DataSet:
    """The equations of a set with `answers_only` come from other sets, whose files it then depends on."""
    precedent_files = PUBLIC_SETS["math23k"].files if answers_only else ()

    def read() -> list[Row]:
        paths = [fetch(file) for file in files]
        precedents = [*map(fetch, precedent_files), *written_files("written-zh")] if answers_only else []
        return cached_rows(name, paths + precedents, partial(reader, paths, name))

    return DataSet(name, {"all": read}, about, licence, (*files, *precedent_files))


def _pinned(*folders: str) -> list[str]:
    return [file for folder in folders for file in pins() if file.startswith(f"{folder}/")]


ENGLISH_SUPPLEMENTS = [
    _supplement(
        "gsm8k-aug",
        english.gsm8k_aug,
        [*_GSM8K, *_pinned("ruijiezh67/LRM_colab_tasks", "tsrigo/annotated-coconut-pytorch")],
        "Two slices of GSM8K-Aug, model-written from GSM8K's training split (Deng et al. 2023)",
        "none stated; one slice's copy MIT",
    ),
    _supplement(
        "tinygsm",
        english.tinygsm,
        [*_GSM8K, *_pinned("ThomasVuNguyen/TinyGSM-Filter")],
        "A sample of TinyGSM (Liu et al. 2023); problems and solutions are model-written",
        "MIT",
    ),
    _supplement(
        "mathcamps",
        english.mathcamps,
        _pinned("gpoesia/mathcamps"),
        "MathCAMPS up to grade 6, model-written (Mishra et al. 2024)",
        "MIT",
    ),
    _supplement(
        "dolphin",
        english.dolphin,
        _pinned("nexuslrf/NLP_MathWordProblem"),
        "Dolphin18K's development split, from Yahoo! Answers (Huang et al. 2016)",
        _UNSTATED,
    ),
    _supplement(
        "draw",
        english.draw,
        _pinned("LYH-YF/MWPToolkit"),
        "DRAW-1K (Upadhyay and Chang 2017) and ALG514 (Kushman et al. 2014)",
        "MIT (MWPToolkit's copy)",
    ),
]
CHINESE_SUPPLEMENTS = [
    _supplement(
        "gsm8k-zh",
        chinese.gsm8k_chinese,
        [*_GSM8K, *_pinned("NJUNLP/QAlign")],
        "GSM8K's training split, model-translated into Chinese (Chen et al. 2023; Zhu et al. 2024)",
        "none stated; GSM8K is MIT",
    ),
    _supplement(
        "cm17k",
        chinese.cm17k,
        _pinned("QinJinghui/NS-Solver"),
        "CM17K's validation and test files, in Chinese (Qin et al. 2021)",
        _UNSTATED,
    ),
    _supplement(
        "hmwp",
        chinese.hmwp,
        _pinned("QinJinghui/SAU-Solver"),
        "HMWP, in Chinese (Qin et al. 2020)",
        _UNSTATED,
    ),
    _supplement(
        "ccf",
        chinese.ccf,
        _pinned("jackli777/CCF-BDCI-2020-MWP-"),
        "The training file of the CCF BDCI 2020 contest, in Chinese",
        _UNSTATED,
        answers_only=True,
    ),
    _supplement(
        "nlpcc",
        chinese.nlpcc,
        _pinned("2003pro/CNMWP"),
        "The validation file of NLPCC 2023's shared task 3, in Chinese",
        _UNSTATED,
        answers_only=True,
    ),
    _supplement(
        "dqgf",
        chinese.dqgf,
        _pinned("zhouzihao501/DiverseMWP"),
        "Unbiased-DQGF: model-written questions on UnbiasedMWP's stories, in Chinese (Zhou et al. 2023)",
        _UNSTATED,
    ),
]
SUPPLEMENTS = {data_set.name: data_set for data_set in (*ENGLISH_SUPPLEMENTS, *CHINESE_SUPPLEMENTS)}
