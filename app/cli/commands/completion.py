import click
from click.shell_completion import shell_complete

from ..command import Command
from ..root import COMPLETE_VARIABLE, PROGRAM, root


@click.command(cls=Command)
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]), help="bash must be 4.4 or later")
def completion(cwd: str | None, shell: str) -> int:
    """Print the script that makes Tab complete commands, options and names.

    Add `eval "$(stellar-memory completion bash)"` to ~/.bashrc, the same with zsh to ~/.zshrc after compinit, or
    `stellar-memory completion fish | source` to ~/.config/fish/config.fish.
    """
    return shell_complete(root, {}, PROGRAM, COMPLETE_VARIABLE, f"{shell}_source")
