from processes import LOST, MODEL, run_python


def test_a_child_forked_after_a_solve_through_torch_solves_too():
    script = f"""
        import multiprocessing, torch
        from sumwise.loading import solver_named
        torch.set_num_threads(2)
        solver = solver_named({MODEL!r}, through_torch=True)
        def answer(_):
            return solver.solve([{LOST!r}] * 16)[0].answer
        print(answer(0))
        with multiprocessing.get_context("fork").Pool(1) as pool:
            print(*pool.map(answer, [0]))
    """
    assert run_python(script) == "18\n18\n"
