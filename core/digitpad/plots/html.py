"""The pieces of a notebook's output. A user's text is always escaped."""

from base64 import b64encode
from html import escape

from digitpad.plots.figure import Figure, Table

_DPI = 72
_MOST_ROWS = 30


def paragraph(text: str, bold: bool = False) -> str:
    # The class keeps MathJax from typesetting whatever lies between two dollar signs.
    text = f"<b>{escape(text)}</b>" if bold else escape(text)
    return f'<p class="tex2jax_ignore mathjax_ignore">{text}</p>'


def image(figure: Figure) -> str:
    from digitpad.plots.rendering import render

    data = b64encode(render(figure, "png", _DPI)).decode()
    return f'<img alt="{escape(figure.title)}" src="data:image/png;base64,{data}">'


def table(shown: Table) -> str:
    def row(cells: list[str], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    cells = shown.cells()
    head = row([column.heading for column in shown.columns], "th")
    body = (row(each, "th" if at == shown.best else "td") for at, each in enumerate(cells))
    whole = head + "".join(list(body)[:_MOST_ROWS])
    more = f"{len(cells) - _MOST_ROWS:,} more rows are in to_frame()."
    return f'<table class="tex2jax_ignore mathjax_ignore">{whole}</table>' + (
        paragraph(more) if cells[_MOST_ROWS:] else ""
    )
