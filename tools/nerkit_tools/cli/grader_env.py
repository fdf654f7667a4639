import click

from nerkit_tools.cli._training import chosen_settings, settings_option


@click.command()
@click.option("--rebuild", is_flag=True, help="Build it afresh even if it is there.")
@settings_option
def command(rebuild: bool, settings_file: str | None) -> None:
    """Build the grader's Python and packages for check to use.

    Needs micromamba, mamba or conda. Prints the path of the environment's Python.
    """
    from nerkit_tools.grading.environment import build_environment

    click.echo(build_environment(chosen_settings(settings_file).profile, rebuild=rebuild))
