"""Glyphs from fonts under the SIL Open Font License, as Debian packages them."""

import string
import unicodedata
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from fontTools.ttLib import TTFont
from PIL import Image, ImageDraw, ImageFont

from digitpad.arrays import Array

HANDWRITTEN = {
    "fonts-breip": "Breip.ttf",
    "fonts-bwht": "BecauseWeBuild-Regular.otf BecauseWeConnect-Regular.otf "
    "BecauseWeCreate-Regular.otf BecauseWeLearn-Regular.otf BecauseWeMentor-Regular.otf "
    "BecauseWeOrganize-Regular.otf",
    "fonts-comic-neue": "ComicNeue-Light.otf ComicNeue-BoldItalic.otf",
    "fonts-dancingscript": "DancingScript-Regular.otf",
    "fonts-dkg-handwriting": "dkg.ttf dkgBI.ttf",
    "fonts-humor-sans": "Humor-Sans.ttf",
    "fonts-kaushanscript": "KaushanScript-Regular.otf",
    "fonts-klee": "KleeOne-Regular.ttf",
    "fonts-kristi": "Kristi.ttf",
    "fonts-leckerli-one": "LeckerliOne-Regular.ttf",
    "fonts-seto": "setofont.ttf",
    "fonts-sil-andika": "Andika-Regular.ttf",
    "fonts-yozvox-yozfont-standard-kana": "YOzBSF.ttf",
    "fonts-yusei-magic": "YuseiMagic-Regular.ttf",
}
PRINTED = {
    "fonts-cabin": "Cabin-Regular.otf Cabin-Bold.otf",
    "fonts-cmu": "cmunrm.ttf cmunbx.ttf cmunti.ttf cmunss.ttf cmunssdc.ttf cmuntt.ttf cmunorm.ttf",
    "fonts-crosextra-caladea": "Caladea-Regular.ttf Caladea-Bold.ttf",
    "fonts-crosextra-carlito": "Carlito-Regular.ttf Carlito-Bold.ttf Carlito-Italic.ttf",
    "fonts-ebgaramond": "EBGaramond12-Regular.otf EBGaramond12-Italic.otf",
    "fonts-inconsolata": "Inconsolata.otf",
    "fonts-lato": "Lato-Light.ttf Lato-Regular.ttf Lato-Black.ttf",
    "fonts-league-spartan": "LeagueSpartan-Medium.otf LeagueSpartan-Black.otf",
    "fonts-liberation2": "LiberationMono-Regular.ttf LiberationMono-Bold.ttf "
    "LiberationSans-Regular.ttf LiberationSans-Bold.ttf LiberationSans-Italic.ttf "
    "LiberationSerif-Regular.ttf LiberationSerif-Bold.ttf LiberationSerif-Italic.ttf",
    "fonts-linuxlibertine": "LinLibertine_R.otf LinLibertine_RB.otf LinBiolinum_R.otf",
    "fonts-noto-core": "NotoSans-Regular.ttf NotoSans-Bold.ttf NotoSerif-Regular.ttf "
    "NotoSerif-Bold.ttf",
    "fonts-oldstandard": "OldStandard-Regular.ttf OldStandard-Bold.ttf OldStandard-Italic.ttf",
    "fonts-oxygen": "Oxygen-Sans.ttf OxygenMono-Regular.ttf",
    "fonts-quicksand": "Quicksand-Regular.ttf",
    "fonts-sil-charis": "CharisSIL-Regular.ttf CharisSIL-Bold.ttf",
    "fonts-vollkorn": "Vollkorn-Regular.ttf Vollkorn-Bold.ttf",
}
SCRIPTS = (
    "Adlam Arabic Armenian Avestan Bamum BassaVah Bengali Brahmi CanadianAboriginal Carian "
    "Cherokee Coptic Cypriot Deseret Devanagari Elbasan Ethiopic Georgian Glagolitic Gujarati "
    "Gurmukhi Hebrew Kannada KayahLi Khmer Lao Lepcha Limbu LinearB Malayalam Math MendeKikakui "
    "Miao Mro Myanmar NKo OlChiki OldHungarian OldPermic OldTurkic Oriya Osage Osmanya "
    "Phoenician Runic Sinhala Symbols Tagalog Tamil Telugu Thai Tifinagh Vai Yi"
)
"""Each has a font NotoSans<script> in fonts-noto-core."""

CHARACTERS = string.digits + string.ascii_letters + ".,-/:;()%#$&*+=<?!'\"[]|"
CELL, BASELINE, ORIGIN, CAP_HEIGHT = 72, 52, 10, 36
"""A glyph's square, its baseline's row, its first column and the height of an H, in pixels."""

_GLYPHS_A_SCRIPT = 70


@dataclass(frozen=True)
class Atlas:
    glyphs: Array
    """Ink of shape (fonts, characters, CELL, CELL), the handwritten fonts first."""
    advances: Array
    scripts: Array
    """Ink of shape (n, CELL, CELL): letters and signs of other scripts."""


def _files(packages: dict[str, str]) -> list[str]:
    return " ".join(packages.values()).split()


HAND_FONTS = range(len(_files(HANDWRITTEN)))
PRINT_FONTS = range(len(HAND_FONTS), len(HAND_FONTS) + len(_files(PRINTED)))


def load_atlas(work: Path) -> Atlas:
    """Drawn once, and kept in the work folder."""
    path = work / "glyphs.npz"
    if not path.exists():
        fonts = [_sized(_find(file)) for file in _files(HANDWRITTEN) + _files(PRINTED)]
        np.savez_compressed(
            path,
            glyphs=[
                [_glyph(font, each, (ORIGIN, BASELINE), "ls") for each in CHARACTERS]
                for font in fonts
            ],
            advances=[[font.getlength(each) for each in CHARACTERS] for font in fonts],
            scripts=[glyph for script in SCRIPTS.split() for glyph in _script(script)][::2],
        )
    with np.load(path) as arrays:
        return Atlas(**arrays)


def _find(file: str) -> Path:
    path = next(Path("/usr/share/fonts").rglob(file), None)
    if path is None:
        packages = " ".join([*HANDWRITTEN, *PRINTED])
        raise SystemExit(f"{file} is missing. Run: apt-get install {packages}")
    return path


def _sized(path: Path) -> ImageFont.FreeTypeFont:
    _, top, _, bottom = ImageFont.truetype(path, 100).getbbox("H")
    return ImageFont.truetype(path, 100 * CAP_HEIGHT / (bottom - top))


def _glyph(
    font: ImageFont.FreeTypeFont, character: str, place: tuple[int, int], anchor: str
) -> Array:
    cell = Image.new("L", (CELL, CELL))
    ImageDraw.Draw(cell).text(place, character, 255, font, anchor=anchor)
    return np.asarray(cell)


def _script(script: str) -> list[Array]:
    path = _find(f"NotoSans{script}-Regular.ttf")
    known = [chr(code) for code in sorted(TTFont(path).getBestCmap()) if code > 0x2FF]
    plain = [each for each in known if not unicodedata.decomposition(each)]
    signs = [each for each in plain if unicodedata.category(each) in ("Lo", "Lu", "Ll", "Sm", "So")]
    font, middle = ImageFont.truetype(path, 44), (CELL // 2, CELL // 2)
    some = signs[:: len(signs) // _GLYPHS_A_SCRIPT + 1]
    glyphs = (_glyph(font, each, middle, "mm") for each in some)
    return [glyph for glyph in glyphs if np.count_nonzero(glyph > 127) > 120]
