"""A whole and its parts, told by counts, fractions, percentages or a ratio."""

from sumwise.lab.data.sources.generated.story import Amount, Story, known, listed, require, total
from sumwise.lab.data.sources.generated.words import THEMES

_CROWDS = (
    ("a school", "students", "day pupils, boarders, exchange students"),
    ("a stadium", "fans", "adults, teenagers, young children"),
    ("a car park", "vehicles", "cars, vans, motorbikes, buses"),
    ("an orchard", "trees", "apple trees, cherry trees, olive trees, plum trees"),
    ("an aquarium", "fish", "guppies, goldfish, angelfish, tetras"),
    ("an orchestra", "musicians", "violinists, drummers, flautists, cellists"),
    ("a sports club", "members", "swimmers, runners, cyclists, rowers"),
)


def _setting(story: Story) -> tuple[str, str, list[str]]:
    """Who has the whole, what it consists of, and three of its kinds."""
    if story.sometimes(0.5):
        theme = story.pick(THEMES)
        return story.people[0].name, theme.kind, story.chance.sample(theme.things, 3)
    place, members, kinds = story.pick(_CROWDS)
    return place, members, story.chance.sample(kinds.split(", "), 3)


def parts_of_a_whole(story: Story) -> None:
    owner, members, (*kinds, last) = _setting(story)
    whole = story.number(1, 15, step=story.pick((20, 24, 60)))
    if story.sometimes(0.25):
        _whole_from_a_part(story, owner, members, (kinds[0], last), whole)
        return
    story.say(f"{owner} has {whole} {members} [in all|]")
    parts: dict[str, Amount] = {}
    for kind in kinds[: story.pick((1, 2))]:
        if story.sometimes(0.35):
            parts[kind] = story.number(3, int(whole.value) // 2)
            story.say(f"{parts[kind]} [of them|of the {members}|] are {kind}")
        else:
            of_the_rest, share = bool(parts) and story.sometimes(0.5), story.share()
            parts[kind] = (whole - total([*parts.values()]) if of_the_rest else whole) * share
            base = f"[the remaining {members}|the rest|the others]" if of_the_rest else f"[all the|the] {members}"
            story.say(f"{share} of {base} are {kind}")
            story.ask(f"how many [{kind} are there|are {kind}]", parts[kind])
        require(parts[kind].is_whole)
    rest = whole - total([*parts.values()])
    require(rest.value > 0)
    if story.sometimes(0.3):
        story.ask(f"how many [of the {members}|] are not {' or '.join(parts)}", rest)
        return
    story.say(f"[the rest|all the others|the remainder] are {last}")
    story.ask(f"how many [{last} are there|of the {members} are {last}]", rest)
    story.ask(f"how many more {last} than {kinds[0]} are there", rest - parts[kinds[0]])
    if all(part.text for part in parts.values()):
        kind, part = story.pick([*parts.items(), (last, rest)])
        story.ask(f"what fraction of the {members} are {kind}", part / whole, whole=False)
        story.ask(f"what [percent|percentage] of the {members} are {kind}", part / whole * 100)


def _whole_from_a_part(story: Story, owner: str, members: str, kinds: tuple[str, str], whole: Amount) -> None:
    share = story.share()
    story.say(f"{owner} has [some|a number of] {members}")
    story.say(f"{share} of them are {kinds[0]} and the [rest|others] are {kinds[1]}")
    shares = dict(zip(kinds, (share, known(1) - share), strict=True))
    told, asked = story.chance.sample(kinds, 2)
    count = story.state(whole.value * shares[told].value)
    require(count.is_whole)
    story.say(f"there are {count} {told}")
    story.ask(
        f"[how many {members} are there [in all|altogether]|what is the total number of {members}]",
        count / shares[told],
    )
    story.ask(f"how many {asked} are there", count / shares[told] * shares[asked])


def ratio(story: Story) -> None:
    owner, _, (first, second, _) = _setting(story)
    small, large, unit = story.number(2, 5), story.number(6, 11), story.chance.randint(3, 20)
    terms = dict(story.chance.sample([(first, small), (second, large)], 2))
    (left, a), (right, b) = terms.items()
    story.say(
        f"[{owner} has {a} {left} for every {b} {right}|{owner} has {listed([left, right])} in the ratio "
        f"[{a.value}:{b.value}|{a} to {b}]|the ratio of {left} to {right} is [{a.value}:{b.value}|{a} to {b}]]"
    )
    # Each amount in units of the ratio, how it is told, and how it is asked for.
    amounts = [
        (small, f"there are _ {first}", f"how many {first} are there"),
        (large, f"there are _ {second}", f"how many {second} are there"),
        (small + large, "there are _ of them in all", f"how many {first} and {second} are there altogether"),
        (large - small, f"there are _ more {second} than {first}", f"how many fewer {first} than {second} are there"),
    ]
    (units, telling, _), *others = story.chance.sample(amounts, 3)
    stated = story.state(units.value * unit)
    story.say(telling.replace("_", str(stated)))
    for wanted, _, question in others:
        story.ask(question, stated / units * wanted)
