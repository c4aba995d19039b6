"""The people, things and verbs that generated stories are about."""

from fractions import Fraction
from typing import NamedTuple


class Person(NamedTuple):
    name: str
    they: str
    their: str

    def __str__(self) -> str:
        return self.name


class Verb(NamedTuple):
    """Phrases with `_` where the object goes."""

    base: str
    past: str

    def did(self, what: str) -> str:
        return self.past.replace("_", what)

    @property
    def asked(self) -> str:
        return self.base.replace(" _", "")


class Theme(NamedTuple):
    """`things` are plural, and all of them are `kind`. A holder is a (singular, plural) pair."""

    kind: str
    things: list[str]
    holders: list[tuple[str, str]]
    gains: list[Verb]
    losses: list[Verb]


def _people(names: str, they: str, their: str) -> list[Person]:
    return [Person(name, they, their) for name in names.split()]


def _verbs(phrases: str) -> list[Verb]:
    """Each phrase starts base/past."""
    parts = [(*phrase.split()[0].split("/"), phrase.partition(" ")[2] or "_") for phrase in phrases.split(", ")]
    return [Verb(f"{base} {rest}", f"{past} {rest}") for base, past, rest in parts]


def plural(noun: str) -> str:
    return noun[:-1] + "ves" if noun.endswith("lf") else noun + ("es" if noun.endswith(("x", "ch", "sh")) else "s")


def _theme(kind: str, things: str, holders: str, gains: str, losses: str) -> Theme:
    pairs = [(holder, plural(holder)) for holder in holders.split()]
    return Theme(kind, things.split(", "), pairs, _verbs(f"{gains}, get/got"), _verbs(f"{losses}, give/gave away _"))


PEOPLE = _people(
    "Aiko Amara Ananya Beatriz Carmen Chloe Dalia Elif Emma Esi Fatima Freya Grace Hana Ines Ivy Jasmine Kaveri Keisha "
    "Lucia Maeve Mei Mia Nadia Naledi Olga Priya Rosa Sana Siti Sofia Tala Thandi Wanjiru Yara Zoe Grandma",
    "she",
    "her",
) + _people(
    "Abdul Andre Arjun Ben Bongani Carlos Chidi Dev Diego Emeka Ethan Finn Hamza Hiro Ivan Jack Jamal Kofi Lars Liam "
    "Malik Mateo Minh Nikau Noah Omar Pavel Rafael Rohan Sam Tariq Tendai Theo Wei Yusuf Zane Grandpa",
    "he",
    "his",
)

THEMES = [
    _theme(
        "pieces of fruit",
        "apples, mangoes, plums, peaches, oranges, guavas, pears, lemons, figs",
        "basket crate bag box sack",
        "pick/picked, buy/bought _ at the market, harvest/harvested, gather/gathered _ in the orchard",
        "eat/ate, sell/sold, use/used _ for jam, throw/threw out _, donate/donated _ to a shelter",
    ),
    _theme(
        "treats",
        "cookies, muffins, buns, cupcakes, samosas, dumplings, pancakes, tarts, brownies",
        "tray tin batch plate box",
        "bake/baked, make/made, order/ordered _ from a shop, prepare/prepared",
        "serve/served _ to guests, sell/sold _ at the fair, eat/ate, drop/dropped, hand/handed out _",
    ),
    _theme(
        "collectibles",
        "stamps, stickers, marbles, trading cards, badges, postcards, toy cars, key rings",
        "pack album set packet envelope",
        "collect/collected, win/won, receive/received _ as a gift, buy/bought, find/found _ in the attic",
        "lose/lost, give/gave _ to a cousin, sell/sold _ online, trade/traded away _, misplace/misplaced",
    ),
    _theme(
        "school supplies",
        "pencils, crayons, markers, erasers, notebooks, rulers, folders, paintbrushes",
        "box pack case carton bundle",
        "buy/bought, order/ordered, find/found _ in a cupboard, borrow/borrowed, receive/received",
        "hand/handed out _, lend/lent _ to a classmate, use/used up _, lose/lost, return/returned _ to the shop",
    ),
    _theme(
        "books",
        "novels, comics, atlases, picture books, cookbooks, dictionaries, biographies",
        "shelf box stack pile carton",
        "buy/bought _ at a sale, inherit/inherited, order/ordered, bring/brought home _",
        "donate/donated _ to the library, sell/sold, lend/lent out _, recycle/recycled",
    ),
    _theme(
        "game items",
        "gems, potions, gold bars, arrows, power-ups, crystals, tokens, shields",
        "chest pouch vault stack crate",
        "earn/earned _ on a quest, mine/mined, win/won _ in a battle, craft/crafted, unlock/unlocked",
        "spend/spent _ on an upgrade, lose/lost _ to a dragon, use/used, give/gave _ to a teammate",
    ),
    _theme(
        "plants",
        "roses, tulips, sunflowers, ferns, orchids, daisies, lilies, marigolds",
        "bunch pot row tray bucket",
        "grow/grew, buy/bought _ from a nursery, receive/received _ from a neighbour, raise/raised",
        "sell/sold, deliver/delivered _ to a hotel, lose/lost _ to frost, use/used _ for a wedding",
    ),
    _theme(
        "animals",
        "hens, ducks, goats, rabbits, lambs, calves, turkeys, piglets",
        "pen shed truckload group",
        "buy/bought _ at auction, adopt/adopted, rescue/rescued, take/took in _",
        "sell/sold, send/sent _ to another farm, release/released, give/gave _ to a neighbour",
    ),
    _theme(
        "craft pieces",
        "beads, buttons, shells, ribbons, feathers, sequins, pebbles, tiles",
        "jar bag tub pouch packet",
        "find/found, buy/bought, collect/collected, pick/picked up _ at a craft fair",
        "use/used _ for a project, glue/glued _ on a poster, lose/lost, give/gave _ to a friend",
    ),
    _theme(
        "party items",
        "balloons, candles, paper cups, party hats, napkins, streamers, lanterns",
        "pack box bag carton",
        "buy/bought, order/ordered, find/found _ in a drawer, bring/brought home _",
        "use/used, throw/threw away _, hand/handed out _, return/returned",
    ),
]

CURRENCIES = ("${}", "${}", "${}", "£{}", "€{}", "₹{}", "{} dollars", "{} euros", "{} rupees", "{} pesos", "{} naira")
NUMBER_WORDS = {
    Fraction(value): word
    for value, word in enumerate(["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"], start=2)
}
SHARE_WORDS = {
    Fraction(value): words
    for value, words in {
        "1/2": "half",
        "1/3": "one third",
        "2/3": "two thirds",
        "1/4": "a quarter",
        "3/4": "three quarters",
        "1/5": "one fifth",
        "2/5": "two-fifths",
        "3/5": "three fifths",
        "1/6": "one-sixth",
        "3/8": "three eighths",
        "3/10": "three tenths",
    }.items()
}
# Sentences whose number no question needs.
ASIDES = (
    "{who} is {number} years old.",
    "{who} lives {number} [km|miles|minutes] away.",
    "It [is|was] {number} degrees outside.",
    "{who} [watched|helped|waited] for {number} minutes.",
    "{who} [takes|took] the number {number} bus.",
)
