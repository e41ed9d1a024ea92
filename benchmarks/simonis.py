"""Our deduction levels beside those in Helmut Simonis' Shikaku lecture."""

import csv

from timing import CORPUS, heading, row

import shikaku_sat as s

_COLUMNS = {"Ini": "cover", "Red": "room", "GCC": "flow", "Sub": "subset", "SAC": "lookahead"}


def main() -> None:
    levels = (f"{level} ({column})" for column, level in _COLUMNS.items())
    heading("puzzle", "K", "Fix", "Alt", "Cov", *levels, "label", "grade", "score")
    with open(CORPUS / "simonis-table.tsv") as file:
        for theirs in csv.DictReader(file, delimiter="\t"):
            told = s.explain(s.load(CORPUS / theirs["file"])[0])
            pairs = ((told.open_after[level], int(theirs[column])) for column, level in _COLUMNS.items())
            figures = (ours if ours == published else f"**{ours}** ({published})" for ours, published in pairs)
            name = theirs["file"].removeprefix("simonis/").removesuffix(".txt")
            # tests/test_corpus.py holds our K, Fix, Alt and Cov equal to these.
            row(
                name,
                *(theirs[column] for column in ("K", "Fix", "Alt", "Cov")),
                *figures,
                theirs["grade"],
                told.grade,
                told.score,
            )


if __name__ == "__main__":
    main()
