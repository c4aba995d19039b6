"""A clause's tree, written as the position of each word's head. The root is its own head."""

from collections.abc import Sequence

from sumwise.lab.words.cutting import NUMBER, Clause

Heads = tuple[int, ...]

# Where a word looks for a number to depend on, in order of preference: "3 red apples", "has 3".
_NEARBY = (-1, -2, 1)


def flat_tree(clause: Clause) -> Heads:
    """The last word is the root. The word before a number and the two after it depend on it; the rest, on the root."""
    root = len(clause) - 1
    numbers = {position for position, word in enumerate(clause) if word == NUMBER}
    return tuple(
        root
        if position == root or position in numbers
        else next((position + step for step in _NEARBY if position + step in numbers), root)
        for position in range(len(clause))
    )


def is_tree(heads: Sequence[int], size: int) -> bool:
    """Whether `size` words all lead to one root."""
    if len(heads) != size or not all(0 <= head < size for head in heads):
        return False
    ancestors = list(heads)
    for _ in range(size.bit_length()):
        ancestors = [ancestors[ancestor] for ancestor in ancestors]
    return len(set(ancestors)) == 1


def heights(heads: Sequence[int]) -> list[int]:
    """For each word of one tree or several, the length of the longest way down from it."""
    found = [0] * len(heads)
    for word in range(len(heads)):
        while (head := heads[word]) != word and found[head] <= found[word]:
            found[head] = found[word] + 1
            word = head
    return found
