"""The one place that says who is who: on a roster, in a response, and across a term."""

from quizgen.students.enrolment import enrol, people_in
from quizgen.students.likeness import distance
from quizgen.students.matcher import CODE_SHAPE, GUEST, Claim, Match, Matcher
from quizgen.students.roster import read_roster

__all__ = ["CODE_SHAPE", "GUEST", "Claim", "Match", "Matcher", "distance", "enrol", "people_in", "read_roster"]
