"""Draw the files that the trials read, in the current folder."""

from pathlib import Path

from PIL import Image, ImageDraw

STROKES = {
    "1": [[(100, 40), (96, 170)]],
    "4": [[(80, 40), (50, 120), (150, 120)], [(125, 50), (120, 170)]],
    "7": [[(50, 40), (150, 40), (90, 170)]],
}


def picture(text: str, pen: int = 12) -> Image.Image:
    image = Image.new("L", (60 + 140 * len(text), 210), "white")
    for place, digit in enumerate(text):
        for stroke in STROKES[digit]:
            points = [(x + 140 * place, y) for x, y in stroke]
            ImageDraw.Draw(image).line(points, "black", pen, "curve")
    return image


picture("7").save("seven.png")
picture("4").save("four.png")
picture("417").save("number.jpg")
picture("417").save("number.pdf", resolution=300)
for digit in STROKES:
    Path("set", digit).mkdir(parents=True, exist_ok=True)
    for pen in range(6, 18):
        picture(digit, pen).save(f"set/{digit}/{pen}.png")
