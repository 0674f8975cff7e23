"""What the wheel installs, and the manual's examples."""

import doctest
import importlib.metadata
import inspect
import sys
from pathlib import Path

from common import BRIGHTEN, PROGRAM, REPOSITORY, assemble, program

import isakit


def test_the_module_and_the_native_program_are_installed_in_one_version() -> None:
    assert Path(isakit.__file__).is_relative_to(sys.prefix)
    assert not PROGRAM.read_bytes().startswith(b"#!")
    assert program("--version").decode().split() == ["isakit", isakit.__version__]
    assert importlib.metadata.version("isakit") == isakit.__version__
    assert not importlib.metadata.requires("isakit")


def test_every_public_name_has_a_docstring_and_is_in_the_manual() -> None:
    manual = (REPOSITORY / "docs/python.md").read_text()
    names = {name: getattr(isakit, name) for name in isakit.__all__}
    for owner in isakit.File, isakit.Entry:
        names |= {name: it for name, it in vars(owner).items() if not name.startswith("_")}
    assert [name for name, it in names.items() if not inspect.getdoc(it)] == []
    assert [name for name in names if f".{name}" not in manual] == []


def test_the_manuals_examples(source: Path) -> None:
    Path("brighten.isa").write_bytes(assemble(BRIGHTEN))
    manual = (REPOSITORY / "docs/python.md").read_text().replace("```", "")
    examples = doctest.DocTestParser().get_doctest(manual, {}, "python.md", None, 0)
    result = doctest.DocTestRunner().run(examples)
    assert result.attempted and not result.failed
