"""Reading pictures back as a browser would."""

import re
from base64 import b64decode
from xml.etree import ElementTree

from bs4 import BeautifulSoup


def soup(html):
    return BeautifulSoup(str(html), "html.parser")


def words(element):
    return " ".join(element.get_text().split())


def panel(page, title):
    """The last panel whose title starts so."""
    titles = [t for t in page.select(".lk-panel-title") if words(t).startswith(title)]
    return titles[-1].find_parent(class_="lk-panel")


def images(still):
    """The drawings of a still. Parsing them proves that they are well-formed XML."""
    found = re.findall(r'src="data:image/svg\+xml;base64,([^"]*)"', str(still))
    return [ElementTree.fromstring(b64decode(data)) for data in found]
