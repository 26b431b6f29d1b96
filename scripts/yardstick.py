"""Y, the unit of the speed targets: the seconds that plain WeasyPrint takes here for 20 short homeworks, one by one."""

from random import Random
from time import perf_counter

from weasyprint import HTML

DOCUMENTS, QUESTIONS = 20, 8
CSS = (
    "@page{size:Letter;margin:18mm;@bottom-right{content:counter(page)}}body{font:10.5pt sans-serif}"
    "section{break-inside:avoid}table{border-collapse:collapse}td{border:1px solid #444;padding:2pt 7pt}"
)
PROMPT = "This table shows how a classifier did on a set of test images. Work out its score, to two places."


def homework(random: Random) -> str:
    """Each question has a heading, a sentence, a 3×3 table and three lines of working."""
    html = [f"<style>{CSS}</style><h1>Homework</h1>"]
    for number in range(QUESTIONS):
        html.append(f"<section><h2>Question {number + 1}</h2><p>{PROMPT}</p><table>")
        html += ["<tr><td>{}<td>{}<td>{}".format(*random.choices(range(-9, 61), k=3)) for _ in range(3)]
        html.append("</table>")
        html += [f"<p>z<sub>{n}</sub> = {random.randint(1, 9)} × 4 = <b>{random.randint(1, 99)}</b>" for n in range(3)]
        html.append("</section>")
    return "".join(html)


if __name__ == "__main__":
    warm_up, *documents = (homework(Random(seed)) for seed in range(DOCUMENTS + 1))
    HTML(string=warm_up).write_pdf()
    start = perf_counter()
    for document in documents:
        HTML(string=document).write_pdf()
    print(perf_counter() - start)
