"""`predict` and `read`: files in, answers out."""

import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Generic, TypeVar

import typer

from digitpad import Prediction
from digitpad.recognition.settings import Settings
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
    from digitpad import Recognizer
    from digitpad.recognition.batch import Result

T = TypeVar("T")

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
        epilog=examples("digitpad read meter.jpg", "digitpad read forms/ --csv numbers.csv")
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
    from digitpad.recognition.batch import predict_files

    def sentence(prediction: Prediction) -> str:
        tiles = show and prediction.neighbours and answers.drawn(prediction, settings.unit)
        return answers.prediction_sentence(prediction) + (f"\n{tiles}" if tiles else "")

    wording = Wording(sentence, answers.prediction_record, ("digit", "verdict", "confidence"))
    _Batch(files, predict_files, wording, as_json, csv).run(settings, train, collection, force)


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
    force: Force = False,
) -> None:
    """Read whole numbers from each image, a line of writing a line."""
    settings = settings_of(k, metric, p, smoothing, vote, taught)
    from digitpad.recognition.batch import read_files

    wording = Wording(answers.reading_sentence, answers.reading_record, ("text", "unsure"))
    _Batch(files, read_files, wording, as_json, csv).run(settings, train, collection, force)


class _NothingRead(Exception):
    """Ends the rows, so that a table of nothing but errors never takes a file's place."""


@dataclass
class _Batch(Generic[T]):
    paths: list[str]
    work: "Callable[[Recognizer, Iterable[str]], Iterator[Result[T]]]"
    wording: Wording[T]
    as_json: bool
    csv: str | None
    failed: bool = False

    def run(
        self, settings: Settings, train: str | None, collection: str | None, force: bool
    ) -> None:
        from digitpad.store.spreadsheet import write_csv, write_rows

        csv = self.csv
        if csv in _STANDARD_OUTPUT and self.as_json:
            raise typer.BadParameter("--json and --csv - cannot share standard output")
        recognizer = self._recognizer(settings, train, collection)
        if csv is None:
            for _ in self._rows(recognizer):
                pass
        elif csv in _STANDARD_OUTPUT:
            write_rows(sys.stdout, self._rows(recognizer))
            sys.stdout.flush()
        else:
            try:
                with_consent(
                    lambda overwrite: write_csv(csv, self._rows(recognizer), overwrite), force
                )
            except _NothingRead:
                warn(f"nothing could be read, so {csv} was not written")
        if recognizer.store_problem:
            warn(f"{recognizer.store_problem}. These answers do without them")
        raise typer.Exit(self.failed)

    @property
    def _header(self) -> list[str]:
        return ["file", *self.wording.columns, "page", "error"]

    def _recognizer(
        self, settings: Settings, train: str | None, collection: str | None
    ) -> "Recognizer":
        from digitpad import Recognizer, open_dataset
        from digitpad.datasets.named import BUILTIN, means_taught
        from digitpad.datasets.sections import Role
        from digitpad.store.samples import Store

        store = None if collection is None else Store(collection=collection)
        if train is None or train == BUILTIN or means_taught(train):
            recognizer = Recognizer.of(settings, train, store)
            if store or means_taught(train):
                recognizer.personal_index()  # an unknown or empty collection is named only once
            return recognizer
        with failing_as(train, self.as_json), progress_bar("Reading exemplars") as progress:
            dataset = open_dataset(train, progress, Role.TRAIN)
            report_labels(train, dataset.label_counts())
            report_damage(dataset.damaged, as_json=False)
            for note in dataset.notes:
                warn(note)
            return Recognizer.of(settings, dataset.normalised(progress), store)

    def _rows(self, recognizer: "Recognizer") -> Iterator[list[object]]:
        """Do the work, printing each answer as it comes and yielding it as a row of the table."""
        from digitpad.recognition.files import find_images

        header = self._header
        yield [*header]
        # Counting a tree twice is worth it only for a bar that somebody sees.
        total = sum(1 for _ in find_images(self.paths)) if sys.stderr.isatty() else 0
        done, answered = 0, False
        with progress_bar("Reading") as progress:
            for result in self.work(recognizer, find_images(self.paths)):
                record = self._report(result)
                yield [record.get(column) for column in header]
                done += result.page in (None, 1)
                answered |= result.answer is not None
                progress(done, total)
        if not answered and self.csv not in (None, *_STANDARD_OUTPUT):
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
