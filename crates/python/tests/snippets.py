"""Runs the Python snippets of a page in turn: snippets.py PAGE"""

import re
import sys
from pathlib import Path

if __name__ == "__main__":
    page = Path(sys.argv[1])
    text = page.read_text(encoding="utf-8")
    snippets = list(re.finditer(r"^```python\n(.*?)^```", text, re.DOTALL | re.MULTILINE))
    if not snippets:
        sys.exit(f"{page} has no snippets")
    names = {}
    for snippet in snippets:
        # Padded, so that a traceback gives the line in the page.
        padding = "\n" * text.count("\n", 0, snippet.start(1))
        exec(compile(padding + snippet[1], page, "exec"), names)  # noqa: S102
