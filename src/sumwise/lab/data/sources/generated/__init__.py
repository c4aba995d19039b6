"""A seeded generator of problems. Stories are composed from parts, so structures vary as well as words."""

import random
from contextlib import suppress

from sumwise.lab.data.rows import Row
from sumwise.lab.data.sources.generated import comparing, events, measures, puzzles, shares, shopping
from sumwise.lab.data.sources.generated.story import Story, Unfit

SOURCE = "generated"
# Each way of telling a story, and how often it is drawn.
_TELLERS = {
    events.gains_and_losses: 10,
    comparing.chain: 6,
    comparing.from_the_total: 2,
    shopping.purchase: 5,
    shares.parts_of_a_whole: 3,
    shares.ratio: 1,
    measures.rates: 4,
    measures.conversion: 2,
    measures.shape: 2,
    puzzles.hidden_number: 1,
    puzzles.ages: 1,
    puzzles.average: 1,
}


def generate(count: int, seed: int = 0) -> list[Row]:
    chance = random.Random(seed)
    rows: list[Row] = []
    while len(rows) < count:
        (tell,) = chance.choices(list(_TELLERS), list(_TELLERS.values()))
        key = f"{SOURCE}:{tell.__name__}/{len(rows)}"
        story = Story(chance)
        with suppress(Unfit):
            tell(story)
            for number, (text, amount) in enumerate(story.problems()):
                rows.append(Row(f"{key}/{number}", text, SOURCE, key, amount.value, amount.expr))
    return rows[:count]
