"""Failures that are the user's to act on. Each message names the cause and the way out."""


class Failure(Exception):
    exit_code = 1
    error = "failed"

    def __init__(self, message: str, **details: object) -> None:
        super().__init__(message)
        self.details = details

    def to_json(self) -> dict[str, object]:
        return {"error": self.error, "message": str(self), **self.details}
