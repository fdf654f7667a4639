import logging
import sys
from typing import TYPE_CHECKING, Any

import click

from nerkit.settings import Settings
from nerkit.settings.profile import Profile
from nerkit_tools.cli._grading import grading_arguments, grading_options, print_verdict
from nerkit_tools.cli._output import json_option, print_json, print_table, say
from nerkit_tools.cli._packing import packed_settings, packing_options

if TYPE_CHECKING:
    from nerkit_tools.submitting.submit import Prepared

log = logging.getLogger(__name__)
_PACKING = ("tagger", "merge", "seed", "no_guidelines", "include")


@click.command()
@click.argument("ready_zip", metavar="[ZIP]", required=False, type=click.Path(True, dir_okay=False))
@grading_options
@packing_options
@click.option("--no-rerun", is_flag=True, help="Do not grade the last upload on the new corpora.")
@click.option("--uploaded", is_flag=True, help="Record that you uploaded the newest submission.")
@click.option("--server-score", type=float, help="Record the last upload's score, in points.")
@click.option("--run", type=int, help="Another submission for --uploaded or --server-score.")
@click.option("--list", "listing", is_flag=True, help="Show the submissions and the uploads left.")
@json_option
def command(
    uploaded: bool,
    server_score: float | None,
    run: int | None,
    listing: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Pack, check and keep a zip to upload; then record the upload.

    You upload the zip yourself, through the contest's form: nothing is sent from here.
    """
    from nerkit_tools.history import History
    from nerkit_tools.submitting.uploads import confirm_upload, enter_server_score

    settings = packed_settings(options)
    if not (uploaded or listing or server_score is not None):
        if options["train"] is None or run is not None:
            raise click.UsageError("give --train CORPUS, or --uploaded, --server-score or --list")
        _prepare(settings, options, as_json)
        return
    if options["train"] or options["ready_zip"]:
        raise click.UsageError("prepare the zip first, and record its upload in a second command")
    if uploaded:
        run = confirm_upload(History(), settings.profile, run).run.id
    if server_score is not None:
        enter_server_score(History(), server_score, run)
        if 0 < server_score <= 1:
            log.warning("scores are in points; if the server shows 0.85, enter 85")
    _list(settings.profile, as_json)


def _prepare(settings: Settings, options: dict[str, Any], as_json: bool) -> None:
    from nerkit_tools.submitting.submit import submit

    if options["ready_zip"] and any(options[name] not in (None, False, ()) for name in _PACKING):
        raise click.UsageError("a ready zip is taken as it is; leave out the options of pack")
    prepared = submit(
        settings=settings,
        rerun=not options["no_rerun"],
        **{name: options[name] for name in ("ready_zip", "include", "types", "encoding")},
        **grading_arguments(settings, options),
    )
    if as_json:
        gain = prepared.gain and prepared.gain._asdict()
        url = settings.profile.upload_url
        print_json({**prepared.verdict.as_dict(), "gain": gain, "upload_url": url})
    else:
        print_verdict(prepared.verdict)
    if prepared.submission is None:
        raise click.ClickException("the check did not pass, so there is nothing to upload")
    if not as_json:
        _hand_over(prepared, settings.profile)


def _hand_over(prepared: "Prepared", profile: Profile) -> None:
    from nerkit_tools.history import History
    from nerkit_tools.submitting.uploads import confirm_upload, uploads_left

    if gain := prepared.gain:
        say(
            f"against the last upload: {gain.value:+.1f} (95%: {gain.low:+.1f} to {gain.high:+.1f})"
        )
    say("")
    say(f"upload: {prepared.verdict.zip}")
    say(f"to:     {profile.upload_url or 'the form of the contest (set profile.upload_url)'}")
    say(f"{uploads_left(History(), profile)} of this week's uploads are left")
    if sys.stdin.isatty() and click.confirm("Have you uploaded it?", err=True):
        confirm_upload(History(), profile, prepared.verdict.run)
        _list(profile, as_json=False)
    else:
        say(f"once it is up: nerkit submit --uploaded --run {prepared.verdict.run}")


def _list(profile: Profile, as_json: bool) -> None:
    from nerkit_tools.history import History
    from nerkit_tools.submitting.uploads import last_upload, uploads_left

    history = History()
    last, left = last_upload(history), uploads_left(history, profile)
    rows = [
        {
            "run": each.run.id,
            "uploaded": each.uploaded and f"{each.uploaded:%Y-%m-%d %H:%M}",
            "local": each.run.score and each.run.score.value,
            "server": each.server_score,
            "zip": str(each.zip.relative_to(history.folder.parent)),
        }
        for each in history.submissions()
    ]
    if as_json:
        print_json({"submissions": rows, "counts": last and last.run.id, "uploads_left": left})
        return
    if rows:
        print_table(list(rows[0]), [list(row.values()) for row in rows])
    counts = f"run {last.run.id} is the one that counts" if last else "nothing is uploaded yet"
    say(f"{counts}; {left} of this week's {profile.uploads_per_week} uploads are left")
