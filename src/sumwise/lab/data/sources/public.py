"""The public data sets: their files, splits, makers and licences."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from sumwise.lab.data.rows import DataSet, Row
from sumwise.lab.data.sources import formats, gsm8k
from sumwise.lab.data.sources.mirror import fetch
from sumwise.lab.data.splits.cuts import cut_validation

ATHENA = "the-jb/athena-math/data"
_PARAMAWPS = "Starscream-11813/Variational-Mathematical-Reasoning"
_MAWPS_2373 = "bigdata-ustc/CogSolver/data/mawps/MAWPS.json"
_PCMG = "rsk25/PCMG/resource/dataset/math23k_preproc/archive"
_MATH23K_FOLDS = tuple(f"{ATHENA}/math23k/fold{fold}/test.csv" for fold in range(5))
_MATH23K_HELD_OUT = {"validation": f"{ATHENA}/math23k/dev.csv", "test": f"{ATHENA}/math23k/test.csv"}
_ATHENA_COPY = "Apache-2.0 (ATHENA's copy)"
_HOLDS_ASDIV = "MIT; train holds ASDiv-A (CC BY-NC 4.0)"

Reader = Callable[[Path, str], Iterable[Row]]


def read_files(reader: Reader, files: Sequence[str], source: str) -> list[Row]:
    return [row for file in files for row in reader(fetch(file), source)]


def _whole(name: str, reader: Reader, files: Sequence[str], about: str, licence: str) -> DataSet:
    return DataSet(name, {"all": partial(read_files, reader, files, name)}, about, licence, tuple(files))


def _benchmark(
    name: str, folder: str, about: str, licence: str, validation: str | None = None, train_folder: str | None = None
) -> DataSet:
    """Most have no validation split of their own, so one is cut from train."""
    files = {"train": f"{ATHENA}/{train_folder or folder}/train.csv", "test": f"{ATHENA}/{folder}/test.csv"}
    if validation:
        files["validation"] = f"{ATHENA}/{validation}"

    def read(split: str) -> list[Row]:
        source = name.partition("/")[0]
        if validation or split == "test":
            return read_files(formats.athena_csv, [files[split]], source)
        held_out, rest = cut_validation(read_files(formats.athena_csv, [files["train"]], source))
        return rest if split == "train" else held_out

    splits = {split: partial(read, split) for split in ("train", "validation", "test")}
    return DataSet(name, dict(splits), about, licence, tuple(files.values()), validation_is_cut=not validation)


def _folds(name: str, folder: str, about: str, licence: str, validation: str | None = None) -> Iterator[DataSet]:
    yield _benchmark(name, f"{folder}/fold0", f"{about}; folds /0 (the default) to /4", licence, validation)
    for fold in range(5):
        yield _benchmark(f"{name}/{fold}", f"{folder}/fold{fold}", about, licence, validation)


def _controls(name: str, original: str, licence: str) -> Iterator[DataSet]:
    about, folder = "A one-to-many split without the questions that it adds to training", f"{original}-1-n"
    for fold in range(5):
        yield _benchmark(
            f"{name}/control/{fold}", f"{folder}/fold{fold}", about, licence, f"{folder}/fold0/dev.csv", original
        )


def _mawps_2373_fold(fold: int) -> DataSet:
    """No folds were published. Each of these tests on one fifth of the file, taken in order."""

    def read(split: str) -> list[Row]:
        rows = read_files(formats.mawps, [_MAWPS_2373], "mawps-2373")
        begin, end = (len(rows) * edge // 5 for edge in (fold, fold + 1))
        validation, train = cut_validation(rows[:begin] + rows[end:])
        return {"train": train, "validation": validation, "test": rows[begin:end]}[split]

    splits = {split: partial(read, split) for split in ("train", "validation", "test")}
    about = "A fold of MAWPS as CogSolver uses it"
    return DataSet(f"mawps-2373/{fold}", dict(splits), about, "none stated", (_MAWPS_2373,), validation_is_cut=True)


def _math23k_english() -> list[Row]:
    return list(formats.math23k_english(fetch(f"{_PCMG}/mwp.json"), fetch(f"{_PCMG}/eqs.json"), "math23k-en"))


def _math23k(split: str) -> list[Row]:
    """The five folds hold the whole set, so train is what is left of them without any copy of a held-out text."""
    if split != "train":
        return read_files(formats.math23k, [_MATH23K_HELD_OUT[split]], "math23k")
    held_out = {row.text for other in _MATH23K_HELD_OUT for row in _math23k(other)}
    return [row for row in read_files(formats.math23k, _MATH23K_FOLDS, "math23k") if row.text not in held_out]


_SETS = [
    *_folds("mawps", "mawps", "MAWPS as ATHENA uses it (Koncel-Kedziorski et al. 2016)", "Apache-2.0"),
    *_folds("asdiv-a", "asdiv-a", "Arithmetic part of ASDiv (Miao et al. 2020)", "CC BY-NC 4.0"),
    _benchmark("svamp", "svamp", "SVAMP (Patel et al. 2021)", _HOLDS_ASDIV),
    *_folds("svamp-1n", "svamp-1-n", "SVAMP one-to-many (Kim et al. 2023)", _HOLDS_ASDIV, "svamp-1-n/fold0/dev.csv"),
    _whole(
        "mawps-2373",
        formats.mawps,
        [_MAWPS_2373],
        "MAWPS as CogSolver uses it (Koncel-Kedziorski et al. 2016; Liu et al. 2022); folds /0 to /4",
        "none stated",
    ),
    *map(_mawps_2373_fold, range(5)),
    _whole(
        "allarith",
        formats.allarith,
        ["CogComp/arithmetic/data/questions.json"],
        "AllArith and its perturbations (Roy and Roth)",
        "MIT",
    ),
    _whole(
        "paramawps",
        formats.mawps,
        [
            f"{_PARAMAWPS}/ParaMAWPS/testset.json",
            f"{_PARAMAWPS}/ParaMAWPS/validset.json",
            f"{_PARAMAWPS}/scripts/dataset3/paramawps-id-corrected.csv",
        ],
        "Paraphrases of MAWPS (Raiyan et al. 2023)",
        "MIT",
    ),
    _whole(
        "noise",
        formats.noise,
        ["chaochun/nlu-mwp-noise-dataset/nlunds1.json"],
        "Problems with irrelevant numbers (Liang et al. 2018)",
        "none stated",
    ),
    _whole(
        "gsm8k",
        gsm8k.problems,
        ["openai/grade-school-math/grade_school_math/data/train.jsonl"],
        "GSM8K's training split (Cobbe et al. 2021)",
        "MIT",
    ),
    _whole(
        "gsm8k-steps",
        gsm8k.sub_questions,
        ["zzli2022/TLDR/data/evaluation_dataset/openai/gsm8k/socratic/train-00000-of-00001.parquet"],
        "GSM8K's stories with their model-written sub-questions (OpenAI)",
        "MIT",
    ),
    DataSet(
        "math23k-en",
        {"all": _math23k_english},
        "Math23k (Wang et al. 2017), translated (Zichao Wang)",
        "none stated",
        (f"{_PCMG}/mwp.json", f"{_PCMG}/eqs.json"),
    ),
    _whole(
        "mathwell",
        formats.mathwell,
        ["bryanchrist/MATHWELL/data/annotations.csv"],
        "Model-written, checked by people (Christ et al. 2024)",
        "GPL-3.0",
    ),
    _whole(
        "mathwell/unsolvable",
        formats.mathwell_unsolvable,
        ["bryanchrist/MATHWELL/data/annotations.csv"],
        "The MATHWELL problems that people marked unsolvable",
        "GPL-3.0",
    ),
    _whole(
        "edumath",
        formats.edumath,
        ["bryanchrist/EDUMATH/data/annotations_copy.csv"],
        "Model-written, checked by teachers (Christ et al. 2025)",
        "GPL-3.0",
    ),
    DataSet(
        "math23k",
        {split: partial(_math23k, split) for split in ("train", "validation", "test")},
        "Math23k, in Chinese (Wang et al. 2017)",
        _ATHENA_COPY,
        (*_MATH23K_FOLDS, *_MATH23K_HELD_OUT.values()),
    ),
    _benchmark("unbiasedmwp", "umwp", "UnbiasedMWP, in Chinese (Yang et al. 2022)", _ATHENA_COPY, "umwp/dev.csv"),
    *_folds(
        "unbiasedmwp-1n",
        "umwp-1-n",
        "UnbiasedMWP one-to-many (Kim et al. 2023)",
        _ATHENA_COPY,
        "umwp-1-n/fold0/dev.csv",
    ),
    *_controls("svamp-1n", "svamp", _HOLDS_ASDIV),
    *_controls("unbiasedmwp-1n", "umwp", _ATHENA_COPY),
    _whole(
        "ape210k",
        formats.ape210k,
        ["Chenny0808/ape210k/data/valid.ape.json"],
        "Ape210K's validation file, in Chinese (Zhao et al. 2020)",
        "none stated",
    ),
]
PUBLIC_SETS = {data_set.name: data_set for data_set in _SETS}
