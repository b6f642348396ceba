"""Characters from fonts under the SIL Open Font License, as Debian packages them."""

from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from digitpad.arrays import Ink

FONTS = {
    "fonts-breip": ["Breip.ttf"],
    "fonts-bwht": [
        f"BecauseWe{verb}-Regular.otf"
        for verb in ("Build", "Connect", "Create", "Learn", "Mentor", "Organize")
    ],
    "fonts-comic-neue": ["ComicNeue-Light.otf", "ComicNeue-BoldItalic.otf"],
    "fonts-dancingscript": ["DancingScript-Regular.otf"],
    "fonts-dkg-handwriting": ["dkg.ttf", "dkgBI.ttf"],
    "fonts-ebgaramond": ["EBGaramond12-Regular.otf"],
    "fonts-humor-sans": ["Humor-Sans.ttf"],
    "fonts-inconsolata": ["Inconsolata.otf"],
    "fonts-kaushanscript": ["KaushanScript-Regular.otf"],
    "fonts-klee": ["KleeOne-Regular.ttf"],
    "fonts-kristi": ["Kristi.ttf"],
    "fonts-lato": ["Lato-Light.ttf", "Lato-Black.ttf"],
    "fonts-league-spartan": ["LeagueSpartan-Medium.otf"],
    "fonts-leckerli-one": ["LeckerliOne-Regular.ttf"],
    "fonts-liberation2": [
        "LiberationMono-Regular.ttf",
        "LiberationSans-Regular.ttf",
        "LiberationSans-Bold.ttf",
        "LiberationSerif-Regular.ttf",
        "LiberationSerif-Bold.ttf",
    ],
    "fonts-quicksand": ["Quicksand-Regular.ttf"],
    "fonts-seto": ["setofont.ttf"],
    "fonts-sil-andika": ["Andika-Regular.ttf"],
    "fonts-yozvox-yozfont-standard-kana": ["YOzBSF.ttf"],
    "fonts-yusei-magic": ["YuseiMagic-Regular.ttf"],
}
FILES = [name for names in FONTS.values() for name in names]

NO_DIGITS = "ACEFHKLMNPRUVWXYacefhkmnpruvwxy#%*+=<"


@cache
def glyph(file: str, character: str) -> Ink:
    page = Image.new("L", (160, 160))
    ImageDraw.Draw(page).text((80, 80), character, 255, _font(file), anchor="mm")
    mark = np.asarray(page.crop(page.getbbox()))
    return np.pad(mark, max(mark.shape) // 5)


@cache
def _font(file: str) -> ImageFont.FreeTypeFont:
    path = next(Path("/usr/share/fonts").rglob(file), None)
    if path is None:
        raise SystemExit(f"{file} is missing. Run: apt-get install {' '.join(FONTS)}")
    return ImageFont.truetype(path, 56)
