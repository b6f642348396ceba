"""`predict` and `read`: files in, answers out."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

import digitpad
from digitpad import InputError, Prediction, numbers, recognition, sheets
from digitpad.datasets import BUILTIN, Role, means_taught
from digitpad.ink import Box
from digitpad.recognition import Settings
from digitpad.store import Cell, Store, write_csv, write_rows, writing_workbook
from digitpad_app.cli import answers
from digitpad_app.cli.answers import Wording
from digitpad_app.cli.options import (
    CollectionName,
    Files,
    Force,
    Json,
    K,
    MetricName,
    P,
    Smoothing,
    Taught,
    TrainSet,
    Vote,
    examples,
    settings_of,
    with_consent,
)
from digitpad_app.cli.output import (
    failing_as,
    plain,
    progress_bar,
    report_bad_file,
    report_damage,
    report_labels,
    say,
    say_json,
    warn,
)

if TYPE_CHECKING:
    from digitpad import Reading, Recognizer
    from digitpad.recognition import Result


_STANDARD_OUTPUT = ("-", "/dev/stdout")

Csv = Annotated[
    str | None,
    typer.Option("--csv", metavar="OUT", help="Also write a table; - prints it instead."),
]


def register(app: typer.Typer) -> None:
    app.command(
        epilog=examples(
            "digitpad predict photo.jpg --show",
            "digitpad predict scans/ --csv answers.csv",
            "digitpad predict a.png b.png --json --k 3 --metric hamming",
        )
    )(predict)
    app.command(
        epilog=examples(
            "digitpad read meter.jpg",
            "digitpad read marks.pdf --xlsx marks.xlsx",
            'digitpad read forms/ --region 0.5,0,1,0.2 --expect "[0-9]{8}" --csv - --per-number',
        )
    )(read)


def predict(
    files: Files,
    k: K = Settings.k,
    metric: MetricName = Settings.metric,
    p: P = Settings.p,
    smoothing: Smoothing = Settings.smoothing,
    vote: Vote = Settings.vote,
    train: TrainSet = None,
    taught: Taught = True,
    collection: CollectionName = None,
    show: Annotated[bool, typer.Option("--show", help="Draw the bitmap and neighbours.")] = False,
    as_json: Json = False,
    csv: Csv = None,
    force: Force = False,
) -> None:
    """Read one digit from each image."""
    settings = settings_of(k, metric, p, smoothing, vote, taught)

    def sentence(prediction: Prediction) -> str:
        tiles = show and prediction.neighbours and answers.drawn(prediction, settings.unit)
        return answers.prediction_sentence(prediction) + (f"\n{tiles}" if tiles else "")

    wording = Wording(sentence, answers.prediction_record, ("digit", "verdict", "confidence"))
    batch = _Batch(files, recognition.predict_files, wording, as_json, csv)
    batch.run(settings, train, collection, force)


def read(
    files: Files,
    k: K = Settings.k,
    metric: MetricName = Settings.metric,
    p: P = Settings.p,
    smoothing: Smoothing = Settings.smoothing,
    vote: Vote = Settings.vote,
    train: TrainSet = None,
    taught: Taught = True,
    collection: CollectionName = None,
    as_json: Json = False,
    csv: Csv = None,
    per_number: Annotated[
        bool, typer.Option("--per-number", help="Give each number a row of the CSV table.")
    ] = False,
    xlsx: Annotated[
        str | None,
        typer.Option("--xlsx", metavar="OUT", help="Also write a workbook, with tables as grids."),
    ] = None,
    region: Annotated[
        str | None,
        typer.Option(metavar="L,T,R,B", help="Read only this part, in fractions of each page."),
    ] = None,
    expect: Annotated[
        str | None,
        typer.Option(metavar="REGEX", help="Flag each number that does not match this, whole."),
    ] = None,
    force: Force = False,
) -> None:
    """Read whole numbers and tables from each image or page."""
    settings = settings_of(k, metric, p, smoothing, vote, taught)
    if per_number and csv is None:
        raise typer.BadParameter("--per-number needs --csv OUT, or --csv - to print the table")
    if xlsx in _STANDARD_OUTPUT:
        raise typer.BadParameter("--xlsx needs a file's name")
    if xlsx and csv and os.path.realpath(xlsx) == os.path.realpath(csv):
        raise typer.BadParameter("--csv and --xlsx cannot share a file")
    box = None if region is None else _region_of(region)

    try:
        numbers.expected(expect)
    except InputError as error:
        raise typer.BadParameter(str(error), param_hint="--expect") from error
    wording = Wording(answers.reading_sentence, answers.reading_record, ("text", "unsure"))
    if per_number:
        wording = replace(wording, columns=answers.NUMBER_COLUMNS, rows=answers.number_rows)
    work = partial(recognition.read_files, region=box, expect=expect)
    batch = _Batch(files, work, wording, as_json, csv, xlsx, partial(_grid_rows, box))
    batch.run(settings, train, collection, force)


def _region_of(text: str) -> Box:

    try:
        left, top, right, bottom = map(float, text.split(","))
        return numbers.checked_region((left, top, right, bottom))
    except ValueError as error:
        raise typer.BadParameter(
            f"give left, top, right and bottom as fractions of the page from 0 to 1, "
            f"such as 0.5,0,1,0.2, not {text!r}",
            param_hint="--region",
        ) from error


def _grid_rows(region: Box | None, result: "Result[Reading]") -> Iterable[list[Cell]]:

    sheet = result.answer and sheets.with_edits(sheets.sheet_of(result.answer, region), {})
    return sheets.grid_rows(result.file, result.page, sheet or str(result.error))


class _NothingRead(Exception):
    """Ends the rows, so that a table of nothing but errors never takes a file's place."""


@dataclass
class _Batch[T]:
    paths: list[str]
    work: "Callable[[Recognizer, Iterable[str]], Iterator[Result[T]]]"
    wording: Wording[T]
    as_json: bool
    csv: str | None
    xlsx: str | None = None
    grid_rows: "Callable[[Result[T]], Iterable[list[Cell]]]" = lambda _: ()
    failed: bool = False

    def run(
        self, settings: Settings, train: str | None, collection: str | None, force: bool
    ) -> None:
        if self.csv in _STANDARD_OUTPUT and self.as_json:
            raise typer.BadParameter("--json and --csv - cannot share standard output")
        recognizer = self._recognizer(settings, train, collection)
        try:
            with ExitStack() as stack:
                add_to_workbook = self._open_workbook(stack, force)
                self._write_csv(partial(self._rows, recognizer, add_to_workbook), force)
        except _NothingRead:
            for target in self._targets:
                warn(f"nothing could be read, so {target} was not written")
        if recognizer.store_problem:
            warn(f"{recognizer.store_problem}. These answers do without them")
        raise typer.Exit(self.failed)

    def _open_workbook(self, stack: ExitStack, force: bool) -> Callable[[list[Cell]], None] | None:
        if self.xlsx is None:
            return None

        workbook = partial(writing_workbook, self.xlsx, sheets.GRID_HEADER)
        return with_consent(lambda overwrite: stack.enter_context(workbook(overwrite)), force)

    def _write_csv(self, rows: Callable[[], Iterator[list[object]]], force: bool) -> None:

        if (csv := self.csv) is None:
            for _ in rows():
                pass
        elif csv in _STANDARD_OUTPUT:
            write_rows(sys.stdout, rows())
            sys.stdout.flush()
        else:
            with_consent(lambda overwrite: write_csv(csv, rows(), overwrite), force)

    @property
    def _targets(self) -> list[str]:
        return [name for name in (self.csv, self.xlsx) if name and name not in _STANDARD_OUTPUT]

    @property
    def _header(self) -> list[str]:
        return ["file", *self.wording.columns, "page", "error"]

    def _recognizer(
        self, settings: Settings, train: str | None, collection: str | None
    ) -> "Recognizer":

        store = None if collection is None else Store(collection=collection)
        if train is None or train == BUILTIN or means_taught(train):
            recognizer = digitpad.Recognizer.of(settings, train, store)
            if store or means_taught(train):
                recognizer.personal_index()  # an unknown or empty collection is named only once
            return recognizer
        with failing_as(train, self.as_json), progress_bar("Reading exemplars") as progress:
            dataset = digitpad.open_dataset(train, progress, Role.TRAIN)
            report_labels(train, dataset.label_counts())
            report_damage(dataset.damaged, as_json=False)
            for note in dataset.notes:
                warn(note)
            return digitpad.Recognizer.of(settings, dataset.normalised(progress), store)

    def _rows(
        self, recognizer: "Recognizer", add_to_workbook: Callable[[list[Cell]], None] | None
    ) -> Iterator[list[object]]:
        """Do the work, printing each answer as it comes and yielding it as a row of the table."""

        header = self._header
        yield [*header]
        # Counting a tree twice is worth it only for a bar that somebody sees.
        total = sum(1 for _ in recognition.find_images(self.paths)) if sys.stderr.isatty() else 0
        done, answered = 0, False
        with progress_bar("Reading") as progress:
            for result in self.work(recognizer, recognition.find_images(self.paths)):
                record = self._report(result)
                for own in [{}] if result.answer is None else self.wording.rows(result.answer):
                    yield [own.get(column, record.get(column)) for column in header]
                if add_to_workbook:
                    for row in self.grid_rows(result):
                        add_to_workbook(row)
                done += result.page in (None, 1)
                answered |= result.answer is not None
                progress(done, total)
        if not answered and self._targets:
            raise _NothingRead

    def _report(self, result: "Result[T]") -> dict[str, object]:
        record: dict[str, object] = {"file": result.file}
        if result.page:
            record["page"] = result.page
        if result.answer is None:
            self.failed = True
            report_bad_file(result.file, str(result.error), self.as_json)
            return record | {"error": result.error}
        record |= self.wording.record(result.answer)
        if self.as_json:
            say_json(record)
        elif self.csv not in _STANDARD_OUTPUT:
            page = f", page {result.page}" if result.page else ""
            say(f"{plain(result.file)}{page}: {self.wording.sentence(result.answer)}")
        return record
