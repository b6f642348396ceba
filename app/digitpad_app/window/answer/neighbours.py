"""The k nearest exemplars, each with its picture, label, distance and source."""

from PySide6.QtCore import QItemSelection, Qt, Signal
from PySide6.QtGui import QMouseEvent

from digitpad.prediction import Neighbour
from digitpad_app.window.kit.tile import Tile
from digitpad_app.window.kit.tiles import TileView
from digitpad_app.window.kit.widgets import describe

SOURCE_NAMES = {
    "mnist": "MNIST",
    "strokes": "strokes",
    "font": "font",
    "taught": "yours",
    "set": "data set",
}


def distance_text(distance: float, unit: str = "") -> str:
    """Counts of pixels stay whole, and nothing takes more than five characters."""
    if distance >= 100 or distance == 0 or (unit == "pixels" and distance.is_integer()):
        return f"{distance:.0f}"
    return f"{distance:.{3 if distance < 1 else 2 if distance < 10 else 1}f}"


class NeighboursView(TileView):
    chosen = Signal(object)
    """The selected `Neighbour`, or None."""

    def __init__(self) -> None:
        super().__init__()
        self.neighbours: tuple[Neighbour, ...] = ()
        self.placeholder = "The stored examples most like the digit appear here."
        self.allow_sides(256, 192, 160, 128, 96, 64, 32)
        describe(self, "Nearest exemplars")

    def show_neighbours(
        self, neighbours: tuple[Neighbour, ...], unit: str, runner_up: Neighbour | None = None
    ) -> None:
        """The selection stays on its rank, so an overlay follows the pen.

        `runner_up` is marked among the neighbours, or else shown after them.
        """
        selected = self.selected_rows()
        if runner_up and runner_up not in neighbours:
            neighbours = (*neighbours, runner_up)
        self.neighbours = neighbours
        names = [_description(neighbour, unit) for neighbour in neighbours]

        def tile(rank: int) -> Tile:
            made = _tile(neighbours[rank], unit, names[rank])
            return made._replace(footer="runner-up") if neighbours[rank] == runner_up else made

        self.show_tiles(names, tile)
        if selected and selected[0] < len(neighbours):
            self.select_row(selected[0])
        elif selected:
            self.chosen.emit(None)

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        rows = self.selected_rows()
        self.chosen.emit(self.neighbours[rows[0]] if rows else None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        clicked = self.indexAt(event.position().toPoint())
        again = event.button() == Qt.MouseButton.LeftButton and clicked in self.selectedIndexes()
        if again or not clicked.isValid():
            self.clearSelection()
        else:
            super().mousePressEvent(event)


def _description(neighbour: Neighbour, unit: str) -> str:
    source = SOURCE_NAMES[neighbour.source]
    text = f"{neighbour.label} ({source}), at {distance_text(neighbour.distance, unit)} {unit}"
    if neighbour.scale != 1:
        measured = distance_text(round(neighbour.distance / neighbour.scale, 6), unit)
        text += f". Your samples count as nearer: {measured} \u00d7 {neighbour.scale:g}"
    return text


def _tile(neighbour: Neighbour, unit: str, description: str) -> Tile:
    own = neighbour.source == "taught"
    return Tile(
        neighbour.bitmap,
        neighbour.label,
        caption=distance_text(neighbour.distance, unit),
        footer=SOURCE_NAMES[neighbour.source]
        + f" \u00d7{neighbour.scale:g}" * (neighbour.scale != 1),
        tip=f"{description}\n{neighbour.id}",
        own=own,
    )
