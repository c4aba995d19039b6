"""Rates, unit conversion and shapes."""

from fractions import Fraction

from sumwise.expr import PI
from sumwise.lab.data.sources.generated.story import Story, known

# Who, the verb's two forms, what is done, and in what unit of time or fuel.
_WORKERS = (
    "a train/travel/travels/km/hour, a cyclist/ride/rides/miles/hour, a printer/print/prints/pages/minute, "
    "a pump/move/moves/litres/minute, a factory/make/makes/chairs/day, a typist/type/types/words/minute, "
    "a snail/crawl/crawls/cm/minute, a baker/bake/bakes/loaves/hour, a robot/sort/sorts/parcels/hour, "
    "a panda/eat/eats/kilograms of bamboo/day, a tailor/sew/sews/shirts/week, a rocket/fly/flies/km/second, "
    "a waiter/earn/earns/dollars/hour, a team/lay/lays/metres of pipe/day, a swimmer/swim/swims/laps/day"
)
# A unit, a smaller one, how many of those make it, and a sentence about such an amount.
_UNITS = (
    ("hours", "minutes", 60, "a [film|journey|match|lesson] lasts _"),
    ("minutes", "seconds", 60, "a [song|race|video] lasts _"),
    ("days", "hours", 24, "a [voyage|storm|festival] lasts _"),
    ("weeks", "days", 7, "a [holiday|course|camp] lasts _"),
    ("years", "months", 12, "a [contract|mission|project] lasts _"),
    ("feet", "inches", 12, "a [plank|rope|shelf] is _ long"),
    ("yards", "feet", 3, "a [path|banner|hose] is _ long"),
    ("metres", "centimetres", 100, "a [ribbon|wire|pipe] is _ long"),
    ("kilometres", "metres", 1000, "a [trail|road|canal] is _ long"),
    ("centimetres", "millimetres", 10, "a [nail|leaf|straw] is _ long"),
    ("kilograms", "grams", 1000, "a [parcel|sack of rice|pumpkin] weighs _"),
    ("pounds", "ounces", 16, "a [cake|puppy|bag of nuts] weighs _"),
    ("litres", "millilitres", 1000, "a [jug|kettle|vase] holds _"),
    ("gallons", "quarts", 4, "a [tank|cooler|barrel] holds _"),
    ("pints", "cups", 2, "a [pot|pitcher|bowl] holds _"),
)


def rates(story: Story) -> None:
    worker, base, does, things, unit = story.pick(_WORKERS.split(", ")).split("/")
    it, per = worker.replace("a ", "the ", 1), f"[per|each|every|a] {unit}"
    speed, time = story.chance.randint(4, 60), story.number(2, 9)
    if story.sometimes(0.4):
        done = story.state(speed * time.value)
        story.say(
            f"[{worker} {does} {done} {things} in {time} {unit}s"
            f"|it takes {worker} {time} {unit}s to {base} {done} {things}]"
        )
        rate, steady = done / time, "[at [this|that|the same] rate,|]"
        story.ask(f"how many {things} does {it} {base} {per}", rate)
    else:
        rate, steady = story.state(speed), ""
        story.say(f"{worker} {does} {rate} {things} {per}")
    longer = story.number(3, 15)
    goal = story.state(speed * story.chance.randint(11, 30))
    how_long = f"how [many {unit}s|long, in {unit}s,] [will|does] it take"
    match story.pick(("plain", "plain", "goal", "legs", "pair")):
        case "plain":
            story.ask(f"{steady} how many {things} [will|can|does] {it} {base} in {longer} {unit}s", rate * longer)
            story.ask(f"{steady} {how_long} to {base} {goal} {things}", goal / rate)
        case "goal":
            story.say(f"{it} [has to|must|needs to] {base} {goal} {things} [in all|]")
            story.ask(f"how many {things} [are left|remain] after {longer} {unit}s", goal - rate * longer)
            done = story.state(speed * story.chance.randint(2, 10))
            given = f"{done} {things} are [already|] done"
            story.ask(f"how many more {unit}s [are needed|will it take]", (goal - done) / rate, given=given)
        case "legs":
            second, later = story.number(4, 60), story.number(2, 9)
            story.say(
                f"{it} keeps this up for {longer} {unit}s, "
                f"[then|and after that] {does} {second} {things} {per} for {later} {unit}s"
            )
            story.ask(
                f"how many {things} [is that|does {it} {base}] over the two stretches", rate * longer + second * later
            )
        case _:
            second = story.number(4, 60)
            story.say(f"[another|a second] {worker[2:]} {does} {second} {things} {per}")
            story.ask(f"how many {things} do they {base} together in {longer} {unit}s", (rate + second) * longer)
            story.ask(
                f"how many more {things} does the second {base} than the first in {longer} {unit}s",
                (second - rate) * longer,
            )
            joint = story.state((rate + second).value * story.chance.randint(2, 12))
            story.ask(f"{how_long} them to {base} {joint} {things} between them", joint / (rate + second))


def conversion(story: Story) -> None:
    large, small, factor, sentence = story.pick(_UNITS)
    sentence, count = story.settle(sentence), story.number(2, 15)
    match story.pick(("down", "up", "mixed", "compare", "several")):
        case "down":
            story.say(sentence.replace("_", f"{count} {large}"))
            story.ask(f"[how many {small} is [that|this]|what is [that|this] in {small}]", count * factor)
        case "up":
            many = story.state(count.value * factor)
            story.say(sentence.replace("_", f"{many} {small}"))
            story.ask(f"[how many {large} is [that|this]|what is [that|this] in {large}]", many / factor)
        case "mixed":
            extra = story.number(2, max(2, factor - 1))
            story.say(sentence.replace("_", f"{count} {large} [and|] {extra} {small}"))
            story.ask(f"how many {small} is that [in all|altogether|]", count * factor + extra)
        case "compare":
            other = story.number(factor + 1, 12 * factor)
            story.say(sentence.replace("_", f"{count} {large}"))
            story.say(sentence.replace("a ", "another ", 1).replace("_", f"{other} {small}"))
            gap = count * factor - other if count.value * factor > other.value else other - count * factor
            story.ask(f"what is the difference [between them|] in {small}", gap)
            story.ask(f"what is the total for both in {small}", count * factor + other)
        case _:
            copies = story.number(3, 9)
            story.say(sentence.replace("_", f"{count} {large}"))
            story.ask(f"how many {small} is that for {copies} of them", count * factor * copies)


def shape(story: Story) -> None:
    unit = story.settle("[cm|m|metres|feet|inches|yards]")
    thing = story.settle("[garden|field|rug|poster|patio|playground|tablecloth|stage|window|flag]")
    short, long = story.number(3, 12), story.number(13, 40)
    area = f"[what is the area of the {thing}|how many square {unit} does it cover]"
    around = (
        f"[what is the perimeter of the {thing}|how far is it around the edge|how many {unit} of border go around it]"
    )
    match story.pick(("rectangle", "rectangle", "side", "side", "square", "triangle", "circle", "box")):
        case "rectangle":
            story.say(
                f"a rectangular {thing} "
                f"[is {long} {unit} long and {short} {unit} wide|measures {short} {unit} by {long} {unit}]"
            )
            story.ask(area, long * short)
            story.ask(around, (long + short) * 2)
            price = story.money(story.number(3, 20))
            cover = story.sometimes(0.5)
            given = f"covering it costs {price} per square unit" if cover else f"edging for it costs {price} per unit"
            singular = {"metres": "metre", "feet": "foot", "inches": "inch", "yards": "yard"}.get(unit, unit)
            cost = (long * short if cover else (long + short) * 2) * price
            story.ask("what is the total cost", cost, given=given.replace("unit", singular))
        case "side":
            by_area = story.sometimes(0.5)
            size = story.state((long * short if by_area else (long + short) * 2).value)
            measure = f"an area of {size} square" if by_area else f"a perimeter of {size}"
            story.say(f"a rectangular {thing} has {measure} {unit}")
            story.say(f"[it is {short} {unit} wide|its width is {short} {unit}]")
            length = size / short if by_area else size / 2 - short
            story.ask(f"[how long is it|what is the length of the {thing}]", length)
            story.ask(around if by_area else area, (length + short) * 2 if by_area else length * short)
        case "square":
            by_side = story.sometimes(0.6)
            size = long if by_side else story.state(4 * long.value)
            story.say(f"a square {thing} has {'[sides|a side length]' if by_side else 'a perimeter'} of {size} {unit}")
            side = size if by_side else size / 4
            story.ask(area, side * side)
            story.ask(around if by_side else "how long is each side", side * 4 if by_side else side)
        case "triangle":
            story.say(f"a triangular {thing} has a base of {long} {unit} and a height of {short} {unit}")
            story.ask(area, long * short / 2, whole=False)
        case "circle":
            by_radius = story.sometimes(0.5)
            story.say(f"a [round|circular] {thing} has a {'radius' if by_radius else 'diameter'} of {long} {unit}")
            radius = long if by_radius else long / 2
            story.ask(area, known(PI) * radius * radius, whole=False)
            story.ask("what is the circumference", known(PI) * (long * 2 if by_radius else long), whole=False)
        case _:
            height = story.number(4, 30, step=Fraction(1, 2))
            story.say(
                f"a [box|tank|crate] is {long} {unit} long, {short} {unit} wide and {height} {unit} [high|tall|deep]"
            )
            story.ask(f"[what is the volume|how many cubic {unit} does it hold]", long * short * height, whole=False)
            story.ask("what is the area of its base", long * short)
