"""`collections`: several classifiers of one's own, each under a name."""

from typing import Annotated

import typer

import digitpad.store
from digitpad.store import CollectionInfo, Store
from digitpad_app.cli.options import Json, examples, require_consent
from digitpad_app.cli.output import (
    failing_as,
    plain,
    progress_bar,
    report_damage,
    say,
    say_json,
    say_table,
)
from digitpad_app.wording import plural

Name = Annotated[str, typer.Argument(metavar="NAME", help="The collection's name.")]


def register(app: typer.Typer) -> None:
    group = typer.Typer(
        help="List, make, open, rename or delete collections of your samples.",
        epilog=examples(
            "digitpad collections new letters",
            "digitpad teach A a.png --collection letters",
            "digitpad predict unknown.png --collection letters",
            "digitpad exemplars export letters.npz --collection letters",
            "digitpad collections open letters.npz",
        ),
        no_args_is_help=True,
    )
    for command in (list_, new, open_, rename, delete):
        group.command(command.__name__.rstrip("_"))(command)
    app.add_typer(group, name="collections")


def _report(done: str, info: CollectionInfo, as_json: bool) -> None:
    if as_json:
        say_json({"name": info.name, "samples": info.samples, "builtin": info.builtin})
    else:
        say(plain(f"{done} {info.name} ({plural(info.samples, 'sample')})"))


def list_(as_json: Json = False) -> None:
    """List the collections, oldest first."""
    store = Store()
    with failing_as(str(store.path), as_json):
        infos = store.collection.all()
    if as_json:
        for info in infos:
            _report("", info, as_json)
    else:
        rows = ([each.name, f"{each.samples:,}", "yes" if each.builtin else "no"] for each in infos)
        say_table(["name", "samples", "with built-in"], rows)


def new(
    name: Name,
    builtin: Annotated[
        bool, typer.Option("--builtin", help="Start from the built-in digits, not from nothing.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Make an empty collection."""
    with failing_as(name, as_json):
        collection = Store(collection=name).collection
        collection.create(builtin)
        _report("Made", collection.info(), as_json)


def open_(
    path: Annotated[str, typer.Argument(metavar="PATH", help="An export, or any labelled set.")],
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="By default, the one it had.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Make a new collection from a file."""

    with failing_as(path, as_json), progress_bar("Opening") as progress:
        store, done = digitpad.store.open_collection(Store(), path, name, progress)
    report_damage(done.damaged, as_json)
    _report("Opened", store.collection.info(), as_json)
    raise typer.Exit(bool(done.damaged))


def rename(
    name: Name,
    new_name: Annotated[str, typer.Argument(metavar="NEW_NAME")],
    as_json: Json = False,
) -> None:
    """Give a collection another name."""
    with failing_as(name, as_json):
        collection = Store(collection=name).collection
        collection.rename(new_name)
        _report("Renamed to", collection.info(), as_json)


def delete(
    name: Name,
    force: Annotated[bool, typer.Option("--force", "-f", help="Do not ask.")] = False,
    as_json: Json = False,
) -> None:
    """Delete a collection and its samples for good. The default one is only emptied."""
    with failing_as(name, as_json):
        collection = Store(collection=name).collection
        info = collection.info()
        if info.samples and not force:
            require_consent(f"{info.name} holds {plural(info.samples, 'sample')}", "delete")
        collection.delete()
        _report("Deleted", info, as_json)
