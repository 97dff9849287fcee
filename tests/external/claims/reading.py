"""Splits a memo into sentences, and holds each to a table of claims.

A table maps a heading ("" for any) to {wording: check}. In a wording:

    #       a number, passed to the check      {a|b}   either, passed to the check
    ...     any text, passed to the check      [a|b]   either, or if there is no bar, optional
    @       a figure's name                    ~       a plural's ending, or none

A check takes the facts and then those values. The first wording that fits decides.
"""

import math
import re
from functools import cache
from pathlib import Path

COUNTING = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
WORDS = {"none": 0} | {word: n for n, word in enumerate(COUNTING)}
NUMBER = rf"(?:under |over )?-?\d+(?:,\d\d\d)*(?:\.\d+)?%?|–|None|{'|'.join(WORDS)}"
SIGNS = {"#": f"({NUMBER})", "...": "(.+?)", "@": r"Figure \d+", "~": "(?:e?s)?", "{": "(", "}": ")", "|": "|"}
NOUNS = "(?:live |other |random )?(?:cell|patch|iteration|row|column|neighbour|run|seed|condition|start)"
SLIPS = [
    rf"(?<![\d.,])(?<!x )\b(?:1|one) {NOUNS}e?s\b",
    rf"(?<![\d.,])(?:[02-9]|[\d,]+\d) {NOUNS}\b(?! \d)",
    r"\bOf the 1 ",
    r"\ba (?:8|1[18]\b)",
    r"-0\.0+\b",
    r"\b(?:cycle|spot|case)s?\b",
]
mismatches = []


class Shown(float):
    """A number in a memo. It equals whatever rounds to it."""

    def __new__(cls, text):
        digits = re.sub(r"[^-\d.]", "", text)
        scale = 100 if "%" in text else 1
        self = super().__new__(cls, float(digits) / scale if digits else WORDS.get(text.lower(), math.nan))
        decimals = max(len(digits.partition(".")[2]), "%" in text)  # 50% is short for 50.0%
        self.text, self.slack = text, 0 if text in ("0%", "100%") else 0.5 / 10**decimals / scale
        return self

    def __eq__(self, truth):
        if self.text == "–":
            agrees = math.isnan(truth)
        elif self.text.startswith(("under", "over")):
            agrees = 0 < truth < self if self < 0.5 else self < truth < 1
        else:
            agrees = abs(self - truth) <= self.slack + 1e-12
        if not agrees:
            mismatches.append(f"{self.text} is {truth:.6g}")
        return bool(agrees)

    __hash__ = None


@cache
def compiled(wording):
    regex, has_bar = "", []
    for token in re.findall(r"\\.|\.\.\.|.", wording):
        if token in "[{":
            has_bar.append(False)
        elif token == "|":
            has_bar[-1] = True
        if token == "[":
            regex += "(?:"
        elif token in "]}":
            regex += ")" if has_bar.pop() or token == "}" else ")?"
        else:
            regex += SIGNS.get(token) or re.escape(token[-1])
    return re.compile(regex)


def values(match):
    return [Shown(text) if text and re.fullmatch(NUMBER, text) else text for text in match.groups()]


def numbers(text):
    return [int(digits.replace(",", "")) for digits in re.findall(r"\d+(?:,\d\d\d)*", getattr(text, "text", text))]


def items(text):
    return re.split(", and |, | and | or ", getattr(text, "text", text))


def prose(*wordings):
    """Sentences that claim nothing about the run."""
    return dict.fromkeys(wordings, lambda *_: True)


class Memo:
    def __init__(self, text):
        self.words = len(text.split("\n## Appendix")[0].split())
        self.body = re.sub(r"## Appendix: (the code.*?```sh.*?```|how to check.*)|<!--.*?-->", "", text, flags=re.S)

    def said(self, wording):
        """The values in a phrase. This is how the design of an experiment is learnt, and never its result."""
        match = compiled(wording).search(self.body)
        return match and values(match)

    def counts(self, wording):
        return [int(value) for value in self.said(wording) or []]

    def sentences(self):
        heading = ""
        for line in self.body.splitlines():
            line = re.sub(r"!\[.*?\]\(.*?\)|^- |^\*\*(Figure|Table) \d+\.\*\*", "", line).strip()
            if line.startswith("#"):
                heading = line.lstrip("# ")
            elif line.startswith("|"):
                if line.strip("|:- "):
                    yield heading, line.strip("| ").replace(" | ", "; ")
            elif line:
                line = re.sub(r"\.\*\* ", ": ", line).replace("*", "")
                yield from ((heading, sentence) for sentence in re.split(r"(?<=\.) (?=[A-Z\d`])", line))

    def faults(self, tables, facts):
        """What is wrong, as (fault, sentence)."""
        for heading, sentence in self.sentences():
            if any(re.search(slip, sentence) for slip in SLIPS):
                yield "ungrammatical", sentence
            for wording, check in [*tables.get(heading, {}).items(), *tables[""].items()]:
                if match := compiled(wording).fullmatch(sentence):
                    mismatches.clear()
                    if not check(facts, *values(match)):
                        yield f"false ({', '.join(mismatches[:3])})" if mismatches else "false", sentence
                    break
            else:
                yield "unknown", sentence
        yield from self.loose_ends()

    def loose_ends(self):
        if self.words > 900:
            yield "too long", self.words
        for kind in ["Figure", "Table"]:
            captions = re.findall(rf"\*\*{kind} (\d+)\.", self.body)
            mentions = set(re.findall(rf"(?<!\*){kind} (\d+)", self.body))
            if captions != [str(n + 1) for n in range(len(mentions))] or set(captions) != mentions:
                yield "misnumbered", kind
        for image in re.findall(r"!\[.*?\]\((.*?)\)", self.body):
            if not Path("out", image).exists():
                yield "missing", image
