"""Why the code is as it is: the reasons that people wrote down, found and quoted. Start at `answer.py`."""
