"""What a page in the browser says."""


def text(page, selector):
    """The element's text, with single spaces."""
    return " ".join(page.inner_text(selector).split())
