"""Amounts that are told through each other: more, fewer, times as many."""

from fractions import Fraction
from typing import NamedTuple

from sumwise.lab.data.sources.generated.story import Amount, Story, known, listed, require, total
from sumwise.lab.data.sources.generated.words import THEMES

_DEEDS = (
    "read/read pages, score/scored points, run/ran laps, sell/sold tickets, plant/planted trees, catch/caught fish, "
    "walk/walked miles, solve/solved puzzles, save/saved dollars, take/took photos, do/did push-ups, fold/folded cranes"
)


class _Scale(NamedTuple):
    """What is compared: `Ann has 3 figs`, `how many figs does Ann have`."""

    has: str
    have: str
    does: str
    do: str
    things: str


def _scale(story: Story) -> _Scale:
    if story.sometimes(0.45):
        return _Scale("has", "have", "does", "do", story.pick(story.pick(THEMES).things))
    verb, things = story.pick(_DEEDS.split(", ")).split()
    base, past = verb.split("/")
    return _Scale(past, base, "did", "did", things)


def _times(story: Story) -> tuple[str, Amount]:
    if story.sometimes(0.3):
        return "twice", story.state(2)
    factor = story.number(3, 8)
    return f"{factor} times", factor


def _relation(story: Story, things: str, base: Amount, *, backwards: bool) -> tuple[str, Amount]:
    """Words for "A has ... B", and the unknown one's amount: A's from B's, or `backwards` B's from A's."""
    kind = story.pick(("more", "more", "fewer", "fewer", "times", "times", "share", "mixed"))
    if kind in ("more", "fewer"):
        gap = story.number(2, 25)
        words = f"{gap} {'more' if kind == 'more' else '[fewer|fewer|less]'} [{things}|{things}|] than"
        return words, base + gap if (kind == "more") != backwards else base - gap
    if kind == "share":
        share = story.share()
        return f"{share} as many [{things}|] as", base / share if backwards else base * share
    times, factor = _times(story)
    if kind == "times":
        return (
            f"{times} [as many [{things}|] as|the number of {things} of]",
            base / factor if backwards else base * factor,
        )
    gap, more = story.number(2, 15), story.sometimes(0.5)
    words = f"{gap} {'more' if more else '[fewer|less]'} than {times} as many {things} as"
    if backwards:
        return words, (base - gap if more else base + gap) / factor
    return words, base * factor + gap if more else base * factor - gap


def chain(story: Story) -> None:
    has, have, does, do, things = _scale(story)
    people = story.people[: story.pick((2, 2, 3, 3, 3, 4))]
    amounts = {people[0]: story.number(2, 20, step=story.pick((1, 2, 6, 10, 12)))}
    story.say(f"{people[0]} {has} {amounts[people[0]]} {things}")
    for person in people[1:]:
        base, backwards = story.pick(list(amounts)), story.sometimes(0.35)
        if len(people) > 2 and story.sometimes(0.2):
            amounts[person] = story.number(5, 90)
            story.say(f"{person} {has} {amounts[person]} [{things}|]")
            continue
        words, amount = _relation(story, things, amounts[base], backwards=backwards)
        require(amount.value > 0 and amount.is_whole)
        amounts[person] = amount
        story.say(f"{base} {has} {words} {person}" if backwards else f"{person} {has} {words} {base}")
    if story.sometimes(0.4):
        story.chance.shuffle(story.sentences)

    for person in (person for person in people[-2:] if not amounts[person].text):
        story.ask(f"how many {things} {does} {person} {have}", amounts[person])
    together = "[altogether|in all|in total|together|between them|combined]"
    story.ask(
        f"how many {things} {do} [they|{listed([*map(str, people)])}] {have} {together}", total([*amounts.values()])
    )
    if len(people) > 2:
        first, second = story.chance.sample(people, 2)
        story.ask(f"how many {things} {do} {first} and {second} {have} {together}", amounts[first] + amounts[second])
    small, large = sorted(story.chance.sample(people, 2), key=lambda person: amounts[person].value)
    gap = amounts[large] - amounts[small]
    # A gap that the story states outright would be taught as a roundabout sum.
    if gap.value not in story.stated:
        word, first, second = story.pick((("more", large, small), ("fewer", small, large)))
        story.ask(f"how many {word} {things} {does} {first} {have} than {second}", gap)


def from_the_total(story: Story) -> None:
    """Sum and difference, sum and multiple, difference and multiple."""
    has, have, does, do, things = _scale(story)
    large, small = story.people[:2]
    least, kind = Fraction(story.chance.randint(4, 60)), story.pick(("gap", "sum", "both"))
    they_have = f"{large} and {small} {have if do == 'do' else has} _ {things}"
    both = f"[together, {they_have}|{they_have} [in all|between them]]"
    more = f"[{large} {has} _ more [{things}|] than {small}|{small} {has} _ fewer [{things}|] than {large}]"
    if kind == "gap":
        gap = story.number(2, 30)
        whole = story.state(2 * least + gap.value)
        story.say(both.replace("_", str(whole)))
        story.say(more.replace("_", str(gap)))
        lesser, greater = (whole - gap) / 2, (whole + gap) / 2
    else:
        times, factor = _times(story)
        parts = factor + known(1) if kind == "sum" else factor - known(1)
        stated = story.state(least * parts.value)
        story.say((both if kind == "sum" else more).replace("_", str(stated)))
        story.say(f"{large} {has} {times} as many [{things}|] as {small}")
        lesser, greater = stated / parts, stated / parts * factor
    story.chance.shuffle(story.sentences)
    story.ask(f"how many {things} {does} {small} {have}", lesser)
    story.ask(f"how many {things} {does} {large} {have}", greater)
