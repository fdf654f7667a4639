"""The uploads that the user has confirmed, and how many the week has left."""

from datetime import datetime, time, timedelta
from typing import get_args

from nerkit.errors import InputError
from nerkit.settings.profile import Profile, Weekday
from nerkit_tools.history import History, Submission

_WEEK = timedelta(days=7)


def last_upload(history: History) -> Submission | None:
    """The one that counts."""
    uploads = [each for each in history.submissions() if each.uploaded]
    return max(uploads, key=lambda each: (each.uploaded, each.run.id), default=None)


def uploads_left(history: History, profile: Profile, now: datetime | None = None) -> int:
    return max(0, profile.uploads_per_week - len(_expiries(history, profile, now)))


def refuse_when_spent(history: History, profile: Profile, now: datetime | None = None) -> None:
    expiries = _expiries(history, profile, now)
    if len(expiries) >= profile.uploads_per_week:
        hint = "" if profile.week_starts else " (or set profile.week_starts to the contest's day)"
        raise InputError(
            f"this week's {profile.uploads_per_week} uploads are spent; the next is free on "
            f"{expiries[-profile.uploads_per_week]:%Y-%m-%d at %H:%M}{hint}"
        )


def _expiries(history: History, profile: Profile, now: datetime | None) -> list[datetime]:
    """When each upload that still counts against the week stops counting."""
    ends = (_expiry(each.uploaded, profile) for each in history.submissions() if each.uploaded)
    return sorted(end for end in ends if end > (now or datetime.now()).astimezone())


def _expiry(uploaded: datetime, profile: Profile) -> datetime:
    if profile.week_starts is None:
        return uploaded + _WEEK
    days = (uploaded.weekday() - get_args(Weekday).index(profile.week_starts)) % 7
    return datetime.combine(uploaded.date() - timedelta(days) + _WEEK, time()).astimezone()


def confirm_upload(history: History, profile: Profile, run: int | None = None) -> Submission:
    """Record that a submission, by default the newest, was uploaded. Twice is the same as once."""
    submission = find_submission(history, run)
    if submission.uploaded is None:
        refuse_when_spent(history, profile)
        history.mark_uploaded(submission.run.id)
    return find_submission(history, submission.run.id)


def enter_server_score(history: History, score: float, run: int | None = None) -> Submission:
    """Record the server's score, in points, by default for the last upload."""
    if not 0 <= score <= 100:
        raise InputError(f"a score is from 0 to 100, got {score}")
    submission = last_upload(history) if run is None else find_submission(history, run)
    if submission is None or submission.uploaded is None:
        raise InputError("confirm the upload first, with `nerkit submit --uploaded`")
    history.set_server_score(submission.run.id, score)
    return find_submission(history, submission.run.id)


def find_submission(history: History, run: int | None = None) -> Submission:
    found = [each for each in history.submissions() if run in (None, each.run.id)]
    if not found:
        which = "yet" if run is None else f"with the run number {run}"
        raise InputError(
            f"there is no submission {which}; `nerkit submit --train CORPUS` makes one"
        )
    return found[-1]
