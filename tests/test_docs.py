import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
SNIPPETS = {
    f"{page.name} {number}": code
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
    for number, code in enumerate(re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL))
}


@pytest.mark.parametrize("name", SNIPPETS)
def test_the_snippet_and_its_assertions_hold(name):
    assert "assert " in SNIPPETS[name]
    exec(SNIPPETS[name], {})
