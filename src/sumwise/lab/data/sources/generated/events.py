"""Someone has things, gains and loses some, and may then share, pack or sell the rest."""

from typing import NamedTuple

from sumwise.lab.data.sources.generated.story import Amount, Story, require, total
from sumwise.lab.data.sources.generated.words import THEMES, Theme, Verb

_WHEN = "[then|later|after that,|the next day|in the afternoon|on [Monday|Friday|Saturday]|afterwards||]"
_AT_FIRST = "[at first|to begin with|at the start|originally|in the beginning]"


class _Event(NamedTuple):
    verb: Verb
    amount: Amount
    gained: bool


def gains_and_losses(story: Story) -> None:
    who, theme = story.people[0], story.pick(THEMES)
    thing, other = story.chance.sample(theme.things, 2)
    count = story.pick((0, 1, 1, 2, 2, 2, 3))
    # Position 0 is the start; the story then gives the end in place of what is hidden.
    hidden = story.chance.randint(0, count) if count and story.sometimes(0.35) else None
    phrase, start = _some(story, theme, thing, 20, 150, hidden=hidden == 0)
    extra = f" and {story.number(5, 60)} {other}" if phrase.endswith(thing) and story.sometimes(0.2) else ""
    story.say(f"{who} [had|had|started with|started the [day|week] with|owned] {phrase}{extra}")

    events: list[_Event] = []
    current = start
    verbs = [(verb, True) for verb in theme.gains] + [(verb, False) for verb in theme.losses]
    for position, (verb, gained) in enumerate(story.chance.sample(verbs, count), start=1):
        if hidden is None and not gained and story.sometimes(0.2):
            share = story.share()
            phrase = f"{share} of " + (
                f"[the {thing} {who.they} then had|what {who.they} had by then]" if events else ""
            )
            phrase, amount = phrase + ("" if events else f"[the|{who.their}] {thing}"), current * share
        else:
            phrase, amount = _some(story, theme, thing, 3, 40, hidden=hidden == position)
        story.say(f"{_WHEN} [{who}|{who.they}|{who.they}] {verb.did(phrase)}")
        current = current + amount if gained else current - amount
        require(current.value > 0 and current.is_whole)
        events.append(_Event(verb, amount, gained))
        if story.sometimes(0.12):
            story.say(f"{story.bystander} {story.pick(verbs)[0].did(f'{story.number(3, 40)} {other}')}")

    if hidden is None:
        _ask_forwards(story, thing, current, events)
        story.pick((_share_out, _pack, _sell, _aim))(story, theme, thing, current)
    else:
        _ask_backwards(story, thing, [_Event(theme.gains[0], start, True), *events], hidden, current)


def _some(story: Story, theme: Theme, thing: str, low: int, high: int, *, hidden: bool) -> tuple[str, Amount]:
    """Words for a number of things, plain or in equal groups."""
    if hidden or story.sometimes(0.62):
        amount = story.number(low, high)
        return f"{'[some|some|a number of|several]' if hidden else amount} {thing}", amount
    groups, size = story.number(2, 9), story.number(2, max(6, high // 6))
    holder, holders = story.pick(theme.holders)
    return (
        f"{groups} {holders} [of {size} {thing} [each|]|with {size} {thing} in each [{holder}|]"
        f"|of {thing}, [each holding {size}|{size} [to a|per|in every] {holder}]]"
    ), groups * size


def _ask_forwards(story: Story, thing: str, end: Amount, events: list[_Event]) -> None:
    who = story.people[0]
    ending = (
        "[left|now|remaining|in the end]" if events and not events[-1].gained else "[now|in all|altogether|in total]"
    )
    story.ask(
        f"[how many {thing} does [{who}|{who.they}] have {ending}|what is the number of {thing} {who} has now]", end
    )
    gains, losses = ([event for event in events if event.gained == wanted] for wanted in (True, False))
    if gains and losses and story.sometimes(0.5):
        net = total([event.amount for event in gains]) - total([event.amount for event in losses])
        story.ask(f"how many more {thing} does {who} have now than {_AT_FIRST}", net)
        net = total([event.amount for event in losses]) - total([event.amount for event in gains])
        story.ask(f"how many fewer {thing} does {who} have now than {_AT_FIRST}", net)
    # "Get" and "give away" could also cover other events, so only a sole gain or loss is asked about.
    for sole in (group[0] for group in (gains, losses) if len(group) == 1 and not group[0].amount.text):
        story.ask(f"how many {thing} did [{who}|{who.they}] {sole.verb.asked}", sole.amount)
    if len(gains) == len(losses) == 1:
        for more, less in (events, events[::-1]):
            question = f"how many more {thing} did {who} {more.verb.asked} than {who.they} {less.verb.did('')}"
            story.ask(question, more.amount - less.amount)


def _ask_backwards(story: Story, thing: str, events: list[_Event], hidden: int, current: Amount) -> None:
    who, end, unknown = story.people[0], story.state(current.value), events[hidden]
    story.say(f"[now {who.they} has|in the end {who} had|that left {who} with|{who} ended up with] {end} [{thing}|]")
    others = [event for position, event in enumerate(events) if position != hidden]
    amount = end if unknown.gained else others.pop(0).amount
    for event in others:
        amount = amount - event.amount if event.gained == unknown.gained else amount + event.amount
    asked = unknown.verb.asked if hidden else f"[have {_AT_FIRST}|start with]"
    story.ask(f"how many {thing} did [{who}|{who.they}] {asked}", amount if unknown.gained else amount - end)


def _divisor(story: Story, amount: Amount) -> Amount:
    """Mostly one that divides evenly."""
    even = [size for size in range(2, 13) if amount.value % size == 0 and size < amount.value]
    return story.state(story.pick(even)) if even and story.sometimes(0.8) else story.number(3, 12)


def _share_out(story: Story, theme: Theme, thing: str, amount: Amount) -> None:
    who, friends = story.people[0], _divisor(story, amount)
    group = story.settle("[friend|cousin|neighbour|student|teammate]")
    given = f"{who} [shares|divides|splits] all {who.their} {thing} [equally|evenly] [among|between] {friends} {group}s"
    story.ask(f"how many [{thing}|] [does|will] each {group} [get|receive]", amount / friends, given=given)


def _pack(story: Story, theme: Theme, thing: str, amount: Amount) -> None:
    who, size, (holder, holders) = story.people[0], _divisor(story, amount), story.pick(theme.holders)
    given = f"{who} now [puts|sorts|arranges] the {thing} [in {holders} of {size}|so that each {holder} has {size}]"
    if (amount / size).is_whole:
        story.ask(f"how many {holders} [does {who.they} [need|make|fill]|will there be]", amount / size, given=given)
        return
    given = f"{who} wants to put the {thing} in {holders} [of at most {size}|that hold {size} each]"
    for function, question in (
        ("floor", f"how many [full {holders} can {who.they} make|{holders} can {who.they} fill completely]"),
        ("ceil", f"how many {holders} does {who.they} need for all of them"),
        ("remainder", f"how many {thing} are left over after {who.they} fills as many {holders} as possible"),
    ):
        if story.sometimes(0.5) and amount.value > size.value:
            story.ask(question, amount.by(function, size), given=given)


def _sell(story: Story, theme: Theme, thing: str, amount: Amount) -> None:
    who, price = story.people[0], story.money(story.number(2, 15))
    given = f"{who} [now sells|decides to sell] all the {thing} {who.they} has [for|at] {price} [each|apiece]"
    story.ask(f"how much [money|] [does|will] {who.they} [make|earn|get] from this sale", amount * price, given=given)


def _aim(story: Story, theme: Theme, thing: str, amount: Amount) -> None:
    who, goal = story.people[0], story.state((amount.value // 10 + story.chance.randint(1, 9)) * 10)
    given = f"{who} [wants to have|needs|is aiming for|hopes to reach] {goal} {thing} [in all|in total|]"
    story.ask(f"how many more [{thing}|] [does {who.they} need|must {who.they} get]", goal - amount, given=given)
