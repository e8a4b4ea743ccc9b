from support.workspaces import git


def test_with_no_terminal_the_demo_prints_resume_of_a_copy_with_its_own_git(cli, project):
    reply = cli("demo", "copy")
    assert reply.code == 0
    assert all(name in reply.out for name in ("Payroll", "Treasury", "EmployeeRegistry"))
    assert git(project.root / "copy", "log", "--format=%s") == "Pay salaries from a treasury\n"
    assert git(project.root / "copy", "status", "--porcelain") == "?? .stellar-memory/\n"


def test_a_folder_with_files_is_refused(cli, project):
    (project.root / "README.md").write_text("mine")
    assert cli("demo", ".").code == 5
    assert (project.root / "README.md").read_text() == "mine"
