"""The solver's threads, in a program that forks or is confined to some of the cores."""

import os

import pytest
from processes import LOST, MODEL, run_python

# As on a machine with four cores, so that there are threads to lose in a fork.
LOADED = f"""
import multiprocessing, os, sys
os.sched_getaffinity = lambda _: {{0, 1, 2, 3}}
import sumwise
solver = sumwise.load({MODEL!r})
def answers(count):
    return {{solution.answer for solution in solver.solve([{LOST!r}] * count)}}
def in_a_child(work):
    if child := os.fork():
        assert os.waitpid(child, 0)[1] == 0
    else:
        work()
        sys.exit()
"""
CHILDREN = {
    "exits": "in_a_child(lambda: print({'18'}))",
    "solves": "in_a_child(lambda: print(answers(1) | answers(20)))",
    "drops the solver": "in_a_child(lambda: (globals().pop('solver'), print({'18'})))",
    "loads its own": f"in_a_child(lambda: print({{sumwise.load({MODEL!r}).solve([{LOST!r}])[0].answer}}))",
    "forks again": "in_a_child(lambda: (answers(1), in_a_child(lambda: print(answers(1)))))",
    "is a pool": "with multiprocessing.get_context('fork').Pool(2) as p: print(set.union(*p.map(answers, [1, 20, 2])))",
}


@pytest.mark.parametrize("child", CHILDREN)
def test_a_child_forked_after_a_solve_finishes(child):
    script = f"{LOADED}\nanswers(1), answers(20)\n{CHILDREN[child]}\nprint(answers(1))"
    assert run_python(script) == "{'18'}\n" * 2


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs Linux")
def test_no_thread_leaves_the_cores_that_the_process_was_given():
    script = f"""
        import os, sumwise.expansion.onnx_scorer
        earlier = set(os.listdir("/proc/self/task"))
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
        solver = sumwise.load({MODEL!r})
        solver.solve([{LOST!r}] * 20)
        print([os.sched_getaffinity(int(thread)) for thread in set(os.listdir("/proc/self/task")) - earlier])
    """
    assert run_python(script) == "[]\n"
