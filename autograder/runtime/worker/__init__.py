"""The processes that student code runs in, and the grader's hold on them.

grader                client, launcher, watchdog, scratch
 zygote               a fresh interpreter with the libraries imported; never sees a submission or a solution
  submission process  one fork a submission; confines itself, then loads the student's module
   check              one fork a check, so that each sees the module as loaded, unless its state can be put back
"""
