"""What every result can do."""

import html
import io
import json
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, Self

import cattrs
from cattrs.gen import make_dict_structure_fn, override
from cattrs.strategies import configure_union_passthrough

if TYPE_CHECKING:
    import pandas

Value = bool | int | float | str
Render = Callable[[str], str]


class Result:
    """The answer to a question. Its attributes are the keys of the command's JSON."""

    _FORMS: ClassVar[tuple[str, ...]] = ("json", "text", "html")
    _render: Render

    warnings: list[str]
    """What to know before trusting it."""

    @classmethod
    def _read(cls, render: Render, extra: Mapping[str, object]) -> Self:
        result = _converter().structure(json.loads(render("json")), cls)
        vars(result).update(extra, _render=render)
        return result

    def to_dict(self) -> dict[str, Any]:
        """The JSON that the command prints with `--json`."""
        parsed: dict[str, Any] = json.loads(self._render("json"))
        return parsed

    def to_html(self) -> str:
        """The page that the command writes with `--html`."""
        return self._render("html")

    def __repr__(self) -> str:
        return self._render("text").rstrip()

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles and script apart from the notebook's.
        return (
            f'<div><iframe srcdoc="{html.escape(self.to_html())}" sandbox="allow-scripts" title="warodds report" '
            'style="width: 100%; height: 640px; border: 0; resize: vertical"></iframe></div>'
        )

    def __getstate__(self) -> dict[str, object]:
        forms = {form: self._render(form) for form in self._FORMS}
        return {**vars(self), "_render": forms.__getitem__}


class Tabular(Result):
    """A result that has CSV too."""

    _FORMS: ClassVar[tuple[str, ...]] = (*Result._FORMS, "csv")

    def to_csv(self) -> str:
        """The text that the command writes with `--csv`."""
        return self._render("csv")


def frame(rows: Iterable[Iterable[object]], columns: Iterable[str]) -> "pandas.DataFrame":
    table: pandas.DataFrame = _pandas().DataFrame([list(row) for row in rows], columns=list(columns))
    return table


def read_csv(text: str, texts: list[str]) -> "pandas.DataFrame":
    """The titles and the columns `texts` lose the apostrophe that keeps a spreadsheet from reading a formula."""
    guard, kinds = re.compile(r"^'(?=\s*[=+@-])"), dict.fromkeys(texts, str)
    table: pandas.DataFrame = _pandas().read_csv(io.StringIO(text), dtype=kinds, keep_default_na=False, na_values=[""])
    for column in texts:
        table[column] = table[column].str.replace(guard, "", regex=True)
    return table.rename(columns=lambda title: guard.sub("", title))


def _pandas() -> Any:
    try:
        import pandas
    except ModuleNotFoundError as error:
        error.add_note("a data frame needs pandas: pip install pandas")
        raise
    return pandas


@cache
def _converter() -> cattrs.Converter:
    converter = cattrs.Converter(detailed_validation=False)
    configure_union_passthrough(Value, converter)

    def by_key(cls: Any) -> Callable[..., object]:
        renamed: dict[str, Any] = {
            field.name: override(rename=field.metadata.get("key"), omit=not field.init) for field in fields(cls)
        }
        return make_dict_structure_fn(cls, converter, **renamed)

    converter.register_structure_hook_factory(is_dataclass, by_key)
    # These lists can be millions long, and need no checking.
    pairs = (list[tuple[float, float]], list[tuple[int, float]], list[tuple[int, int]])
    converter.register_structure_hook_func(lambda kind: kind in pairs, lambda items, _: list(map(tuple, items)))
    return converter
