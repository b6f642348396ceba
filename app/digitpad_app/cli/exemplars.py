"""`teach` and `exemplars`: the user's own samples."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

import digitpad
import digitpad.store
from digitpad import InputError, finder, recognition
from digitpad.arrays import Ink
from digitpad.ink import IMAGE_SUFFIXES
from digitpad.store import EXPORT_FORMATS, Store, StoreError, checked_text
from digitpad_app.cli.options import (
    CollectionName,
    Files,
    Force,
    Json,
    examples,
    one_of,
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
    say_table,
    warn,
)
from digitpad_app.wording import plural


def register(app: typer.Typer) -> None:
    app.command(
        epilog=examples(
            "digitpad teach 7 seven.png",
            "digitpad teach 4 fours/ --writer Ada",
            "digitpad teach A a.png --collection letters",
        )
    )(teach)
    group = typer.Typer(
        help="List, export, import or remove your taught samples.",
        epilog=examples(
            "digitpad exemplars list",
            "digitpad exemplars export mine.npz --format npz",
            "digitpad exemplars import mine.npz",
            "digitpad exemplars remove taught-3f9c2a71b0de",
        ),
        no_args_is_help=True,
    )
    for name, command in (
        ("list", list_),
        ("export", export),
        ("import", import_),
        ("remove", remove),
    ):
        group.command(name)(command)
    app.add_typer(group, name="exemplars")


def teach(
    label: Annotated[str, typer.Argument(metavar="LABEL", help="What the images show.")],
    files: Files,
    writer: Annotated[
        str | None, typer.Option("--writer", metavar="NAME", help="Whose handwriting it is.")
    ] = None,
    collection: CollectionName = None,
    as_json: Json = False,
) -> None:
    """Keep images as exemplars of LABEL. They count from the next answer on."""

    if label.lower().endswith((*IMAGE_SUFFIXES, ".txt")):
        raise typer.BadParameter(f"the label comes first, as in: digitpad teach 7 {label}")
    try:
        checked_text(label, "label")
    except InputError as error:
        raise typer.BadParameter(str(error)) from error
    recognizer = digitpad.Recognizer(collection=collection)

    def teach_page(ink: Ink) -> "recognition.Lesson | StoreError":
        try:
            return recognizer.teach_ink(ink, label, writer)
        except StoreError as error:
            return error

    failed = False
    for page in recognition.load_pages(recognition.find_images(files), finder.to_ink):
        result = page.then(teach_page)
        if isinstance(result.answer, StoreError):  # the next file would fare no better
            report_bad_file(result.file, f"{result.file}: {result.answer}", as_json)
            raise typer.Exit(1)
        if result.answer is None:
            failed = True
            report_bad_file(result.file, str(result.error), as_json)
        else:
            _say_lesson(result.file, result.answer, as_json)
    raise typer.Exit(failed)


def _say_lesson(file: str, lesson: "recognition.Lesson", as_json: bool) -> None:
    id, label = lesson.sample.id, lesson.sample.label
    if as_json:
        say_json({"file": file, "id": id, "label": label, "contradicts": lesson.contradicts})
    else:
        say(plain(f"{file}: taught as {label} ({id})"))
    if lesson.contradicts is not None:
        warn(
            f"{file}: contradicts its neighbours, which say {lesson.contradicts}. "
            f"If {label} was a slip: digitpad exemplars remove {id}"
        )


def list_(collection: CollectionName = None, as_json: Json = False) -> None:
    """List the taught samples, oldest first."""

    store = Store(collection=collection)
    with failing_as(str(store.path), as_json):
        samples = store.samples()
    if as_json:
        for sample in samples:
            say_json({"id": sample.id, "label": sample.label, "writer": sample.writer})
        return
    if samples:
        rows = ([sample.id, sample.label, sample.writer or ""] for sample in samples)
        say_table(["id", "label", "writer"], rows)
    warn(f"{plural(len(samples), 'taught sample')} in {store.path}")


def export(
    path: Annotated[str, typer.Argument(metavar="PATH", help="A new folder, or an .npz file.")],
    format: Annotated[
        str | None,
        one_of(EXPORT_FORMATS, "--format", help="By default npz for PATH.npz, else txt"),
    ] = None,
    force: Force = False,
    collection: CollectionName = None,
    as_json: Json = False,
) -> None:
    """Write the taught samples as a data set."""

    chosen = format or ("npz" if Path(path).suffix.lower() == ".npz" else "txt")
    with failing_as(path, as_json):
        save = partial(digitpad.store.export_samples, Store(collection=collection), path, chosen)
        count = with_consent(save, force)
    if as_json:
        say_json({"file": path, "samples": count})
    else:
        say(plain(f"Exported {plural(count, 'sample')} to {path}"))


def import_(
    path: Annotated[str, typer.Argument(metavar="PATH", help="An export, or any labelled set.")],
    collection: CollectionName = None,
    as_json: Json = False,
) -> None:
    """Teach every sample of a set that is not taught already."""

    with failing_as(path, as_json), progress_bar("Importing") as progress:
        dataset = digitpad.open_dataset(path, progress)
        report_labels(path, dataset.label_counts())
        for note in dataset.notes:
            warn(note)
        done = digitpad.store.import_samples(Store(collection=collection), dataset, progress)
        # This caches the vectors now, and not in the next `predict`.
        digitpad.Recognizer().personal_index()
    report_damage(done.damaged, as_json)
    if as_json:
        counts = {"added": done.added, "already_there": done.already_there}
        say_json({"file": path, **counts, "damaged": len(done.damaged)})
    else:
        say(
            f"Added {plural(done.added, 'sample')}; {done.already_there:,} there already; "
            f"{len(done.damaged):,} damaged"
        )
    raise typer.Exit(bool(done.damaged))


def remove(
    ids: Annotated[list[str], typer.Argument(metavar="ID", help="As `exemplars list` shows.")],
    collection: CollectionName = None,
    as_json: Json = False,
) -> None:
    """Remove taught samples; none, if an id is unknown."""

    store = Store(collection=collection)
    with failing_as(str(store.path), as_json):
        count = len(store.remove(ids))
    if as_json:
        say_json({"removed": count})
    else:
        say(f"Removed {plural(count, 'sample')}")
