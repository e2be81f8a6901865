"""The server's interface: what it refuses, and that it tells a seat no more than it may know."""

import http.client
import json
import socket
import unittest
from urllib.parse import urlsplit

from harness import start_server, temporary_folder, train

RUNS = ["spartan", "fog", "dark", "staff", "tolstoy", "contacts"]
POSTS = ["general", "left", "centre", "right"]


class Server(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = temporary_folder(cls)
        train(cls.folder, *RUNS)
        cls.host = urlsplit(start_server(cls, cls.folder, [f"{run}-run" for run in RUNS])).netloc

    def request(self, path, body=None, headers=None):
        connection = http.client.HTTPConnection(self.host)
        self.addCleanup(connection.close)
        text = body if isinstance(body, str | None) else json.dumps(body)
        headers = {"Content-Type": "application/json", **(headers or {})}
        connection.request("GET" if body is None else "POST", path, text, headers)
        response = connection.getresponse()
        answer = response.status, response.read().decode()
        connection.close()
        return answer

    def start(self, variant, people):
        """Gives each seat's path."""
        body = {"run": RUNS.index(variant), "people": people, "advice": True, "seed": 5, "level": 1}
        status, text = self.request("/api/games", body)
        self.assertEqual(status, 200, text)
        return {seat["seat"]: f"/api/seats/{seat['token']}" for seat in json.loads(text)["seats"]}

    def view(self, path):
        return json.loads(self.request(path)[1])["view"]

    def probe(self, path):
        """All that a seat can get out of the server without changing the game."""
        tries = [{"action": "move", "move": move} for move in ["a1a8", "d1h8", "h7h6", "b1b8", "?"]]
        tries += [{"action": "undo"}, {"action": "advice"}, {"action": "order", "officer": 9}]
        tries += [
            {"action": "claim", "square": "a6", "piece": "q"},
            {"action": "report", "item": 9},
        ]
        answers = [self.request(path, body) for body in tries]
        return [self.request(path), self.request(f"{path}/pgn"), *answers]

    def test_bad_requests_get_errors_and_change_nothing(self):
        white, black = self.start("spartan", ["white", "black"]).values()
        before = self.request(white)
        for path, body, status in [
            (white, {"action": "move", "move": "e2e5"}, 400),
            (black, {"action": "move", "move": "a7b6"}, 400),
            (white, {"action": "order", "officer": 0}, 400),
            (white, {"action": "fly"}, 400),
            (white, "{", 400),
            (white, "[" * 3000, 400),
            (white, {"action": "move", "move": "x" * 5000}, 413),
            (f"{white}?after=soon", None, 400),
            (f"{white}0", None, 404),
            ("/api/runs", {}, 405),
            ("/api/games", None, 405),
            ("/api/games", {"run": 99, "people": ["white"]}, 404),
            ("/api/games", {"run": 0, "people": []}, 400),
            ("/api/games", {"run": 0, "people": ["white"], "level": 0}, 400),
            ("/runs/0/report", None, 404),
            ("/runs/0/../../rules.ini", None, 404),
            ("/..%2fspartan-run%2frules.ini", None, 404),
        ]:
            answer = self.request(path, body)
            self.assertEqual(answer[0], status, (path, answer))
            self.assertIn("error", json.loads(answer[1]))
        self.assertEqual(self.request(white), before)

    def test_other_sites_and_links_out_of_a_run_are_refused(self):
        for headers, status in [
            ({"Host": "localhost:1"}, 200),
            ({"Origin": f"http://{self.host}"}, 200),
            ({"Host": "elsewhere.invalid"}, 403),
            ({"Origin": "http://elsewhere.invalid"}, 403),
            ({"Origin": "null"}, 403),
            ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "no-cors"}, 403),
        ]:
            self.assertEqual(self.request("/api/runs", None, headers)[0], status, headers)
        self.assertEqual(self.request("/api/games", "{}", {"Content-Type": "text/plain"})[0], 415)
        (self.folder / "private").write_text("private")
        (self.folder / "fog-run/report.html").symlink_to(self.folder / "private")
        self.assertEqual(self.request("/runs/1/report")[0], 404)

    def test_open_games_are_bounded_and_a_finished_one_makes_room(self):
        self.host = urlsplit(start_server(type(self), self.folder, ["spartan-run"])).netloc
        games = [self.start("spartan", ["white"]) for _ in range(64)]
        self.assertEqual(self.request("/api/games", {"run": 0, "people": ["white"]})[0], 429)
        self.request(games[7]["white"], {"action": "resign"})
        self.start("spartan", ["white"])
        self.assertEqual([self.request(games[n]["white"])[0] for n in (0, 7)], [200, 404])

    def test_idle_connections_make_room_when_descriptors_run_out(self):
        self.host = urlsplit(start_server(type(self), self.folder, ["spartan-run"], 100)).netloc
        idle = [socket.create_connection(self.host.split(":"), timeout=60) for _ in range(300)]
        self.addCleanup(lambda: [connection.close() for connection in idle])
        self.assertTrue(self.view(self.start("spartan", ["white"])["white"])["asked"])
        self.assertEqual(idle[0].recv(1), b"")

    def transcript(self, variant, moves):
        """What each of White's seats is told, at every step of a game with these moves."""
        has_officers = variant in ("staff", "tolstoy")
        names = [f"-{post}" for post in POSTS] if has_officers else [""]
        seats = self.start(variant, [side + name for side in ("white", "black") for name in names])
        told = {seat: [] for seat in seats if seat.startswith("white")}
        moves = moves.split()
        while moves:
            views = {path: self.view(path) for path in seats.values()}
            path, asked = next(
                (path, view["asked"]) for path, view in views.items() if view["asked"]
            )
            officer = (moves[0][0] > "c") + (moves[0][0] > "e")
            action = {"action": asked, "officer": officer, "move": moves[0], "item": 0}
            if asked == "report" and not views[path]["desk"]["notebook"]:
                action = {"action": "silence"}
            self.assertEqual(self.request(path, action)[0], 200, action)
            moves = moves[asked == "move" :]
            for seat, messages in told.items():
                messages.append(self.probe(seats[seat]))
        return told

    def test_two_games_that_look_alike_to_a_seat_send_it_the_same_messages(self):
        for variant in ["fog", "dark", "contacts", "staff", "tolstoy"]:
            one = self.transcript(variant, "d2d3 b8c6 g2g3 a8b8 b2b3 b7b6 a2a3")
            other = self.transcript(variant, "d2d3 g8f6 g2g3 e7e6 b2b3 e8e7 a2a3")
            self.assertEqual(one, other, variant)

    def test_a_move_in_sight_does_show_but_only_to_whoever_sees_it(self):
        one, other = (self.transcript("staff", f"e2e4 {reply} a2a3") for reply in ["e7e5", "e7e6"])
        self.assertEqual([seat for seat in one if one[seat] != other[seat]], ["white-centre"])
