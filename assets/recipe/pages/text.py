"""What people write and print: numbers with their signs, and words that are not to be read."""

import string

from numpy.random import Generator

OTHER, STRUCK, EQUALS, HASH, HALF, RAISED = "?", "x", "=", "#", "h", "'"
"""In a text for `Writer`: any symbol, a struck-out digit, three signs, and a raised point."""

_LABELS = (
    "ID ID: No. No: Nr. Total TOTAL Total: Date: Name: Score Score: Sum Qty Page Item IO I.D. OK "
    "PIN ISO Roll Mark Marks Q1 Q2 Q10 A4 B2 No.5 10th 1st 2nd 3rd 5kg 20ml 10cm R2D2 H2O CO2 (1) "
    "(2) (a) (ii) [3] 1a 2b a b c A B C Oil Ill All SOS Zoo Is It In of on or so to is SUDOKU "
    "Level Class Tel. Age Amount $ % # & N/A pH S.No Sl. Qn. Lot BOS LOG II III IV"
)
_LONE_LETTERS = "AAABBBCCDDEFGGHKMNPQRSTXYZabbcdeg"
_LETTERS = "eeeeeetttttaaaaooooiiiinnnnssssrrrhhhlllddccuummffppggwwyybbvkxjqz"


def digits(count: int, rng: Generator) -> str:
    text = "".join("01123456789"[n] for n in rng.integers(11, size=count))  # a 1 is easily missed
    if count > 2 and rng.random() < 0.24:  # round sums, whose zeros run together
        kept = int(rng.integers(1, count))
        return text[:kept] + "0" * (count - kept)
    return text[0] * count if rng.random() < 0.04 else text


def number(count: int, rng: Generator, by_hand: bool = True) -> str:
    """`count` digits with, now and then, signs before, between and after them."""
    text, chance = digits(count, rng), rng.random()
    if count > 1 and chance < 0.5:
        between = "......,,,/////::--" + (RAISED * 4 + "  " + OTHER) * by_hand
        sign, cut = between[rng.integers(len(between))], int(rng.integers(1, count))
        text = text[:cut] + sign + text[cut:]
        if count - cut > 2 and rng.random() < 0.3:
            text = text[:-2] + (sign if sign != "." else ",") + text[-2:]
    if rng.random() < 0.09:
        text = "-" + text
    if by_hand:
        chance = rng.random()
        if chance < 0.22:
            ends = (
                ".",
                ".",
                ".",
                ".",
                "-",
                "-",
                ".-",
                ",-",
                ",",
                EQUALS,
                "." + EQUALS,
                OTHER,
                HALF,
            )
            text += ends[rng.integers(len(ends))]
        elif chance < 0.27:
            text = (OTHER, OTHER, STRUCK, STRUCK, ".")[rng.integers(5)] + text
    return text


def amount(count: int, rng: Generator) -> str:
    """A sum of money, with its thousands set off and a sign that closes it."""
    text = digits(count, rng)
    if count > 3 and rng.random() < 0.55:
        text = text[:-3] + "....., "[rng.integers(7)] + text[-3:]
    ends = ("", "", "", "", ".", ".", ".", "-", ".-", ",-", ",", EQUALS, EQUALS, "." + EQUALS, HASH)
    return text + ends[rng.integers(len(ends))]


def label(rng: Generator) -> str:
    return _some_label(rng) if rng.random() < 0.6 else word(rng) + ":"


def lone_letter(rng: Generator) -> str:
    """As in "Paper B", or at the head of a column."""
    return _LONE_LETTERS[rng.integers(len(_LONE_LETTERS))]


def _some_label(rng: Generator) -> str:
    if rng.random() < 0.35:
        return lone_letter(rng)
    labels = _LABELS.split()
    return labels[rng.integers(len(labels))]


def word(rng: Generator) -> str:
    chance = rng.random()
    if chance < 0.2:
        return _some_label(rng)
    text = "".join(_LETTERS[n] for n in rng.integers(len(_LETTERS), size=rng.integers(2, 10)))
    if chance < 0.33:
        cut = int(rng.integers(len(text) + 1))
        text = text[:cut] + digits(int(rng.integers(1, 4)), rng) + text[cut:]
    text = text.upper() if rng.random() < 0.2 else text.title() if rng.random() < 0.25 else text
    return text + (".,:;)!?"[rng.integers(7)] if rng.random() < 0.2 else "")


def handwritten_word(rng: Generator) -> str:
    letters = [_LETTERS[n] for n in rng.integers(len(_LETTERS), size=rng.integers(2, 8))]
    if rng.random() < 0.4:
        letters[0] = string.ascii_uppercase[rng.integers(26)]
    return "".join(letters).upper() if rng.random() < 0.2 else "".join(letters)
