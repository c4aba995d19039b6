"""Hidden numbers, ages and averages."""

from sumwise.lab.data.sources.generated.story import Story, listed, require, total

# An operation as an instruction and as a report, and the operation that undoes it.
_OPERATIONS = {
    "+": ("add _", "added _", "-"),
    "-": ("[subtract|take away] _", "[subtracted|took away] _", "+"),
    "*": ("multiply by _", "multiplied by _", "/"),
    "/": ("divide by _", "divided by _", "*"),
}
_RECORDS = (
    ("scored", "points", "games"),
    ("read", "pages", "days"),
    ("ran", "km", "weeks"),
    ("got", "marks", "tests"),
    ("sold", "tickets", "evenings"),
)


def hidden_number(story: Story) -> None:
    who, first_person = story.people[0], story.sometimes(0.5)
    operators = story.chance.sample(list(_OPERATIONS), story.pick((1, 2, 2, 3)))
    steps = [(operator, story.number(2, 9 if operator in "*/" else 40)) for operator in operators]
    result = story.number(2, 60)
    for operator, operand in steps:
        result = result.by(operator, operand)
        require(result.value > 0 and result.is_whole)
    result = story.state(result.value)
    told = [_OPERATIONS[operator][not first_person].replace("_", str(operand)) for operator, operand in steps]
    story.say(
        "I [think of|am thinking of|start with] a number" if first_person else f"{who} [thought of|chose] a number"
    )
    story.say(f"{'I' if first_person else who.they} {story.settle('[, then | and then |, ]').join(told)}")
    story.say(f"the [answer|result] {'is' if first_person else 'was'} {result}")
    for operator, operand in reversed(steps):
        result = result.by(_OPERATIONS[operator][2], operand)
    story.ask("what [is|was] the [starting|original|] number", result)


def ages(story: Story) -> None:
    young, old = story.people[:2]
    age, shift = story.number(5, 16), story.number(2, 4)
    now = story.pick((age, age, age + shift, age - shift))
    if now is age:
        story.say(f"{young} is {age} [years old|]")
    elif now.value > age.value:
        story.say(f"{shift} years ago, {young} was {age}")
    else:
        story.say(f"in {shift} years, {young} will be {age} [years old|]")
    if story.sometimes(0.6):
        gap = story.number(3, 35)
        story.say(f"[{old} is {gap} years older than {young}|{young} is {gap} years younger than {old}]")
        other = now + gap
    else:
        factor = story.number(3, 6)
        story.say(f"{old} is [now|] {factor} times as old as {young}")
        other = now * factor
        story.ask(f"how many years [older is {old} than {young}|younger is {young} than {old}]", other - now)
    years = story.number(3, 12)
    story.ask(f"how old is {old} [now|today|]", other)
    story.ask(f"how old will {old} be [in {years} years|{years} years from now]", other + years)
    story.ask(f"how old was {old} {years} years ago", other - years)
    story.ask("what is the sum of their ages now", now + other)


def average(story: Story) -> None:
    who, (verb, things, occasions) = story.people[0], story.pick(_RECORDS)
    scores = [story.number(11, 95) for _ in range(story.chance.randint(2, 4))]
    mean = story.settle("[average|mean]")
    if story.sometimes(0.6):
        count = story.state(len(scores)) if story.sometimes(0.5) else None
        when = f"[over|in] {count} {occasions}" if count else f"in recent {occasions}"
        story.say(f"{when}, {who} {verb} {listed([*map(str, scores)])} {things}")
        story.ask(f"what is the {mean} number of {things}", total(scores) / (count or len(scores)), whole=False)
        story.ask(f"what is the total number of {things}", total(scores))
        return
    count, level = story.state(len(scores) + 1), story.number(40, 80)
    story.say(f"over {count} {occasions}, {who} {verb} a {mean} of {level} {things}")
    story.say(f"leaving out the last, {who.they} {verb} {listed([*map(str, scores)])}")
    story.ask(f"what is the number of {things} for the last", level * count - total(scores))
