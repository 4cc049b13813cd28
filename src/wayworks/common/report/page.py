"""Rendering a part's template, with everything that users wrote kept as text."""

from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal

from jinja2 import BytecodeCache, ChoiceLoader, Environment, PackageLoader, StrictUndefined
from jinja2.bccache import Bucket
from markupsafe import Markup

from wayworks import __version__
from wayworks.common.cache import cache_folder, keep, recall
from wayworks.common.report.theme import CHART_CONFIG


@dataclass(frozen=True)
class Headline:
    """A finding in words, for the top of a report and for a command's summary."""

    topic: str
    text: str
    tone: Literal["plain", "good", "bad", "caution"] = "plain"


def render_page(package: str | tuple[str, ...], template: str, **context: Any) -> str:
    """Fill a template of `package` that extends `page.html`. Charts are Vega-Lite specifications."""
    shared = {
        "chart_scripts": lambda: Markup(_chart_scripts()),
        "chart_config": CHART_CONFIG,
        "version": __version__,
    }
    return (
        _environment((package,) if isinstance(package, str) else package)
        .get_template(template)
        .render(**shared, **context)
    )


class _CompiledTemplates(BytecodeCache):
    """Jinja checks each against its source."""

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.bytecode_from_string(recall(self._path(bucket)))

    def dump_bytecode(self, bucket: Bucket) -> None:
        keep(self._path(bucket), bucket.bytecode_to_string())

    def _path(self, bucket: Bucket) -> Path:
        return cache_folder() / "templates" / bucket.key


@cache
def _environment(packages: tuple[str, ...]) -> Environment:
    environment = Environment(
        loader=ChoiceLoader(
            [PackageLoader(name, "templates") for name in (*packages, "wayworks.common.report")]
        ),
        bytecode_cache=_CompiledTemplates(),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters["number"] = lambda value, decimals=0: f"{value:,.{decimals}f}"
    environment.filters["percent"] = lambda share: f"{share:.0%}"
    environment.filters["shown"] = lambda value, spec: "" if value is None else format(value, spec)
    return environment


def _chart_scripts() -> str:
    """Vega as one script. Bundling it takes longer than a whole forecast, so it is kept in the cache."""
    path = cache_folder() / f"vega-{version('vl-convert-python')}"
    if not (script := recall(path)):
        from vl_convert import javascript_bundle

        script = javascript_bundle().replace("</script", r"<\/script").encode()  # pyright: ignore[reportCallIssue]
        keep(path, script)
    return script.decode()
