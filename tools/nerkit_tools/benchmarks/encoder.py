"""Subwords a second with all 12 layers of multilingual BERT: nerkit beside the stock set-ups."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import click

import nerkit
from nerkit.settings.profile import Profile
from nerkit_tools.benchmarks.stand_in import make_encoder
from nerkit_tools.cli._output import print_table
from nerkit_tools.grading.environment import find_environment


def _trial(python: Path, system: str, folder: Path, texts: Path, seconds: float) -> dict[str, Any]:
    click.echo(f"timing {system} in {python}", err=True)
    script = Path(__file__).with_name("encoder_trial.py")
    library = {"PYTHONPATH": str(Path(nerkit.__file__).parents[1])}
    command = list(map(str, (python, script, system, folder, texts, seconds)))
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | library)
    if done.returncode:
        raise click.ClickException(f"{system} failed:\n{done.stderr[-2000:]}")
    return json.loads(done.stdout.splitlines()[-1])


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True))
@click.argument("embeddings", type=click.Path(file_okay=False, path_type=Path))
@click.option("--seconds", default=20.0, help="How long each system trains.")
def main(corpus: str, embeddings: Path, seconds: float) -> None:
    grader = find_environment(Profile())
    if grader is None:
        raise click.ClickException("first build the grader's environment: nerkit grader-env")
    weights = make_encoder(embeddings)
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        folder, texts = Path(scratch, "encoder"), Path(scratch, "texts.json")
        texts.write_text(json.dumps([document.text for document in nerkit.read_corpus(corpus)]))
        folder.mkdir()
        for file in weights.parent.iterdir():  # transformers knows the weights by one name only
            (folder / ("pytorch_model.bin" if file == weights else file.name)).symlink_to(
                file.resolve()
            )
        for place, python, peers in (
            ("grader", grader, ["stock_tensorflow", "stock_torch"]),
            ("current", Path(sys.executable), ["stock_torch"]),
        ):
            rates = {
                name: _trial(python, name, folder, texts, seconds) for name in [*peers, "nerkit"]
            }
            if "bf16" in rates["nerkit"]["kernels"][0]:
                rates["nerkit_fp32"] = _trial(python, "nerkit_fp32", folder, texts, seconds)
            for name, rate in rates.items():
                row = [place, name, ", ".join(rate.get("kernels", []))]
                for job in ("training", "prediction"):
                    fastest = max(rates[peer][job] for peer in peers)
                    row += [round(rate[job]), f"{rate[job] / fastest:.2f}x"]
                rows.append(row)
    header = ("environment", "system", "kernels", "training", "to peer", "prediction", "to peer")
    print_table(header, rows)


if __name__ == "__main__":
    main()
