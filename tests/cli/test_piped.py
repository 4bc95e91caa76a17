"""Commands that are piped in or typed run as they arrive."""

import os
import pty
import select
import signal
import subprocess
import time

import harness


class Conversation(harness.TestCase):
    def start(self, ranks=1, stdin=subprocess.PIPE):
        pipes = {"stdin": stdin, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        command = harness.minimd_command(ranks=ranks)
        self.process = subprocess.Popen(
            command, cwd=harness.make_folder(), env=harness.environment(), bufsize=0, **pipes
        )
        self.addCleanup(self.process.__exit__, None, None, None)
        self.addCleanup(self.process.terminate)
        self.input = self.process.stdin

    def say(self, text, answer=None):
        self.input.write(text.encode())
        heard = ""
        while answer and answer not in heard:
            self.assertTrue(select.select([self.process.stdout], [], [], 60)[0], heard)
            more = self.process.stdout.read(1 << 16).decode()
            self.assertTrue(more, heard)
            heard += more
        return heard

    def test_each_command_is_answered_before_the_next_is_sent(self):
        for ranks in (1, 2):
            self.start(ranks)
            self.say("# no jump here\nvariable a equal 6\nprint $(v_a*7)\r\n", "\n42\n")
            for part in ('print """one\n', 'two""" &\n', "screen y"):
                self.say(part)
                time.sleep(0.15)
            self.say("es\n", "one\ntwo\n")
            self.say("\nnonsense\n", "ERROR: stdin:8: ")
            self.assertEqual(self.process.wait(60), 2)

    def test_a_jump_reaches_earlier_and_later_lines(self):
        self.start()
        self.say("variable i loop 2\nlabel top\nprint pass$i\n", "pass1")
        self.say("next i\njump SELF top\njump SELF end\n")
        time.sleep(0.2)
        self.say("print skipped\nlabel end\nquit 7\n")
        self.input.close()
        self.assertEqual(self.process.stdout.read().split()[:2], [b"pass2", b"Total"])
        self.assertEqual(self.process.wait(60), 7)

    def test_a_signal_ends_the_wait(self):
        self.start()
        self.say("print ready\n", "ready")
        self.process.send_signal(signal.SIGTERM)
        self.say("", "stopped by SIGTERM")

    def test_a_typing_mistake_is_forgiven(self):
        keyboard, terminal = pty.openpty()
        self.start(stdin=terminal)
        os.close(terminal)
        with open(keyboard, "wb", buffering=0) as self.input:
            self.say("prnit 1\n", "ERROR: stdin:1")
            self.say("print $(2+3)\n", "5\n")
            self.say("quit\n")
            self.assertEqual(self.process.wait(60), 0)
