"""The one place that says who is who: on a roster, in a response, and across a term."""

from quizgen.students.claim import Claim
from quizgen.students.enrolment import enrol
from quizgen.students.matcher import CODE_SHAPE, Match, Matcher
from quizgen.students.roster import read_roster
from quizgen.students.spelling import distance
from quizgen.students.term import people_in

__all__ = ["CODE_SHAPE", "Claim", "Match", "Matcher", "distance", "enrol", "people_in", "read_roster"]
