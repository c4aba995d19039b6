"""Prices, bills, discounts, tax and change."""

from fractions import Fraction
from typing import NamedTuple

from sumwise.lab.data.sources.generated.story import Amount, Story, known, listed, total
from sumwise.lab.data.sources.generated.words import plural

_SHOPS = {
    "café": "sandwich, smoothie, muffin, salad, coffee, wrap",
    "stationery shop": "notebook, pen, ruler, folder, calculator, glue stick",
    "sports shop": "ball, racket, cap, helmet, jersey, water bottle",
    "market": "melon, pineapple, cabbage, coconut, pumpkin, cheese",
    "museum": "adult ticket, child ticket, poster, guidebook, magnet",
    "clothes shop": "shirt, skirt, belt, jacket, hat, sweater",
    "toy shop": "kite, puzzle, robot, doll, board game, drum",
    "garden centre": "spade, flowerpot, rose bush, hose, bird feeder",
}


class _Line(NamedTuple):
    item: str
    price: Amount
    how_many: Amount | None

    @property
    def cost(self) -> Amount:
        return self.how_many * self.price if self.how_many else self.price

    @property
    def bought(self) -> str:
        return f"{self.how_many} {plural(self.item)}" if self.how_many else f"a {self.item}"


def purchase(story: Story) -> None:
    who, shop = story.people[0], story.pick(list(_SHOPS))
    low, high, step = story.pick(((2, 30, Fraction(1)), (2, 30, Fraction(1)), (11, 250, Fraction(1, 20))))
    lines = [
        _Line(item, story.money(story.number(low, high, step)), story.number(2, 9) if story.sometimes(0.7) else None)
        for item in story.chance.sample(_SHOPS[shop].split(", "), story.pick((1, 2, 2, 3)))
    ]
    if len(lines) > 1 and story.sometimes(0.2):
        _hidden_line(story, lines)
        return
    if story.sometimes(0.5):
        prices = [
            f"[a {line.item} costs {line.price}|{plural(line.item)} [are|cost] {line.price} each]" for line in lines
        ]
        story.say(f"[at the {shop},|in a {shop}|] {listed(prices)}")
        lines = story.chance.sample(lines, story.chance.randint(max(1, len(lines) - 1), len(lines)))
        story.say(f"{who} [buys|orders|picks out|chooses] {listed([line.bought for line in lines])}")
    else:
        story.say(f"[at the {shop},|] {who} [buys|gets] {listed([_priced(line) for line in lines])}")

    bill = total([line.cost for line in lines])
    if len(lines) > 1:
        first, second = story.chance.sample(lines, 2)
        if first.how_many:
            story.ask(f"how much does {who} spend on [the|] {plural(first.item)}", first.cost, whole=False)
        if first.how_many and second.how_many:
            question = f"how much more does {who} spend on {plural(first.item)} than on {plural(second.item)}"
            story.ask(question, first.cost - second.cost, whole=False)
    bill = _adjusted(story, bill)
    if not bill.text:
        story.ask(
            f"[how much does {who} [pay|spend] [in all|altogether|]|what is the [total|final] cost]", bill, whole=False
        )
    story.pick((_change, _change, _shortfall, _split))(story, bill)


def _priced(line: _Line) -> str:
    return (
        f"{line.bought} [at|for|costing] {line.price} [each|apiece]"
        if line.how_many
        else f"{line.bought} for {line.price}"
    )


def _adjusted(story: Story, bill: Amount) -> Amount:
    who, kind = story.people[0], story.pick(("none",) * 4 + ("discount", "tax", "coupon", "fee"))
    if kind in ("discount", "tax"):
        share = story.share(percent=True)
        if kind == "discount":
            story.say(f"[{who.they} gets {share} off the bill|there is a {share} discount on everything]")
            story.ask(f"how much does {who} save", bill * share, whole=False)
            return bill * (known(1) - share)
        charge = story.settle("[sales tax|service charge|tax]")
        story.say(f"[a {charge} of {share} is added|there is also a {share} {charge}]")
        story.ask(f"how much is the {charge}", bill * share, whole=False)
        return bill * (known(1) + share)
    if kind == "none":
        return bill
    extra = story.money(story.number(2, 9))
    if kind == "coupon":
        story.say(f"{who.they} [uses|has] a [coupon|voucher] [for {extra} off|worth {extra}]")
        return bill - extra
    story.say(f"[delivery|gift wrapping|packing] [costs|adds] [another|] {extra}")
    return bill + extra


def _change(story: Story, bill: Amount) -> None:
    who, paid = story.people[0], story.money(story.state((bill.value // 50 + 1) * 50))
    if story.sometimes(0.5):
        given = f"{who.they} [pays with|hands over|gives the cashier] {paid}"
        story.ask(f"how much change [does|should] {who.they} [get|receive]", paid - bill, given=given, whole=False)
    else:
        given = f"{who.they} [had {paid} to start with|came with {paid}|has a budget of {paid}]"
        story.ask(f"how much [money|] [does {who.they} have left|remains]", paid - bill, given=given, whole=False)


def _shortfall(story: Story, bill: Amount) -> None:
    who, purse = story.people[0], story.money(story.state(bill.value * story.chance.randint(3, 9) // 10))
    question = f"[how much more [money|] does {who.they} need|how much is {who.they} short]"
    story.ask(question, bill - purse, given=f"{who.they} [only has|has saved] {purse}", whole=False)


def _split(story: Story, bill: Amount) -> None:
    friends = story.number(2, 8)
    if (bill / friends * 100).is_whole:
        given = f"the cost is [shared|split|divided] [equally|evenly] among {friends} [people|friends]"
        story.ask("how much does each [person|of them] pay", bill / friends, given=given, whole=False)


def _hidden_line(story: Story, lines: list[_Line]) -> None:
    """The bill is given, and one price or count is not."""
    who, (*others, last) = story.people[0], lines
    bill = story.money(story.state(total([line.cost for line in lines]).value))
    rest = bill - total([line.cost for line in others])
    hides_count = last.how_many and story.sometimes(0.5)
    vague = f"some {plural(last.item)} [at|for] {last.price} each" if hides_count else last.bought
    story.say(f"{who} bought {listed([*map(_priced, others), vague])}")
    story.say(f"[the bill came to {bill}|{who.they} [paid|spent] {bill} [in all|altogether]]")
    if hides_count:
        story.ask(f"how many {plural(last.item)} did {who.they} buy", rest / last.price)
    elif last.how_many:
        story.ask(
            f"[how much did each {last.item} cost|what is the price of a {last.item}]",
            rest / last.how_many,
            whole=False,
        )
    else:
        story.ask(f"how much [did the {last.item} cost|was the {last.item}]", rest, whole=False)
