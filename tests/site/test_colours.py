"""The five colours, as Chromium shows them to readers with each kind of colour blindness."""

import io

import numpy as np
import pytest
from matplotlib.image import imread
from scipy.spatial.distance import pdist

from judgestats.figures.theme import SHAPES
from tests.site.driving import open_page

TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def seen(browser, colours, vision="none"):
    """The colours on the screen, in CIE XYZ with white at 1."""
    page = browser.new_page(viewport={"width": 20, "height": 20 * len(colours)})
    swatches = "".join(f'<div style="height:20px;background:{c}"></div>' for c in colours)
    page.set_content(f'<body style="margin:0">{swatches}')
    page.context.new_cdp_session(page).send(
        "Emulation.setEmulatedVisionDeficiency", {"type": vision}
    )
    rgb = imread(io.BytesIO(page.screenshot()))[10::20, 10, :3]
    page.close()
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    return linear @ TO_XYZ.T / TO_XYZ.sum(axis=1)


@pytest.mark.parametrize("vision", ["none", "deuteranopia", "protanopia", "tritanopia"])
def test_every_two_colours_stay_apart(browser, vision):
    x, y, z = np.cbrt(seen(browser, SHAPES, vision)).T
    # In CIELAB, a distance of about 2 is just noticeable.
    assert pdist(np.column_stack([116 * y, 500 * (x - y), 200 * (y - z)])).min() > 20


def test_every_colour_has_three_to_one_contrast_on_both_pages(browser):
    white, dark, *colours = seen(browser, ["#fff", "#14181e", *SHAPES])[:, 1] + 0.05
    assert 3 * dark <= min(colours) and 3 * max(colours) <= white


def test_a_still_has_the_dark_pages_own_background(page, site):
    page.emulate_media(color_scheme="dark")
    open_page(page, (site / "notebooks" / "01-screening-test.html").as_uri())
    pixels = imread(io.BytesIO(page.locator(".judgestats-still").first.screenshot()))[..., :3]
    assert np.median(pixels, axis=(0, 1)) * 255 == pytest.approx([0x17, 0x18, 0x1B], abs=2)
    assert pixels.max() > 0.9
