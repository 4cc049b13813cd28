import inspect
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal

import pytest
from typer import Typer
from typer.testing import CliRunner

from wayworks import InputError
from wayworks.common.declared import Declared, InputFile, NameOrFile, Option, RunOptions, command, verb


@dataclass(frozen=True, kw_only=True, eq=False)
class Baking(RunOptions):
    recipes: Annotated[list[str], InputFile("What to bake.")] = field(kw_only=False)
    loaves: Annotated[int, Option("How many.", ge=1, le=9)] = 2
    crust: Annotated[Literal["soft", "hard"] | None, Option("Its kind.", unless_given="any")] = None


@verb(Baking)
def bake(options):
    """Bake."""
    return options


def test_a_verb_has_the_fields_as_its_signature_and_help():
    parameters = inspect.signature(bake).parameters
    assert list(parameters) == ["recipes", "loaves", "crust", "seed", "threads", "cluster"]
    assert (parameters["loaves"].annotation, parameters["loaves"].default) == (int, 2)
    assert "crust: Its kind. Default: any." in bake.__doc__


def test_a_verb_gets_checked_options_that_know_their_files():
    options = bake(["rye.txt"], loaves="3")
    assert (options.loaves, options.files) == (3, (Path("rye.txt").resolve(),))


@pytest.mark.parametrize(
    ("keywords", "message"),
    [({"loaves": 10}, '--loaves: "10" cannot be used'), ({"loves": 1}, 'Did you mean "loaves"')],
)
def test_a_fault_names_the_option(keywords, message):
    with pytest.raises(InputError, match=message):
        bake([], **keywords)


def test_a_command_has_the_same_options_and_defaults():
    app, seen = Typer(), {}

    @app.command()
    @command(Baking, out="bread")
    def run(**given):
        seen.update(given)

    assert CliRunner().invoke(app, ["a", "b", "--crust", "hard"]).exit_code == 0
    assert (seen["recipes"], seen["out"]) == ([Path("a"), Path("b")], Path("bread"))
    assert (seen["loaves"], seen["crust"], seen["threads"]) == (2, "hard", None)


def test_a_choice_may_be_in_any_letter_case():
    assert bake([], crust=" Hard").crust == "hard"


def test_a_command_takes_one_file_a_file_by_its_flag_a_name_a_switch_and_a_number_with_its_unit():
    @dataclass(frozen=True, eq=False)
    class Slicing(Declared):
        board: Annotated[str, InputFile("To cut on.", position="flag")]
        loaf: Annotated[str | None, InputFile("To cut.", position="one")] = None
        knife: Annotated[str, NameOrFile("To cut with.")] = field(default="plain", kw_only=True)
        crusts: Annotated[bool, Option("Keep them.")] = field(default=True, kw_only=True)
        width: Annotated[float | str | None, Option("Of a slice.")] = field(default=None, kw_only=True)

    app, seen = Typer(), []

    @app.command()
    @command(Slicing, out=None)
    def run(**given):
        seen.append(list(given.values()))

    CliRunner().invoke(app, ["--board", "oak"])
    CliRunner().invoke(app, ["rye", "--board", "oak", "--knife", "saw", "--no-crusts", "--width", "2cm"])
    assert seen == [[Path("oak"), None, "plain", True, None], [Path("oak"), Path("rye"), "saw", False, "2cm"]]
