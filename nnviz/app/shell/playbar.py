"""The one play bar that every panel uses."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QApplication, QSizePolicy

from nnviz.app.document.player import Player
from nnviz.app.document.store import Store
from nnviz.app.presenting.clicker import Clicker
from nnviz.controls.fields import Choice, Shortened, Track, button, named, toggle
from nnviz.controls.layouts import Bar, hbox
from nnviz.i18n import _

_NOTCHES_PER_GLIDE = 24


class PlayBar(Bar):
    def __init__(self, store: Store, player: Player, clicker: Clicker) -> None:
        super().__init__("playbar")
        self._store, self._player, self._clicker = store, player, clicker
        self._notches, self._asks = 1, True
        self.rewind = button("↺", player.rewind, _("Back to the start"))
        self.back = button("‹ " + _("Back"), lambda: self._step(-1))
        self.play = button("", player.toggle, look="primary")
        self.forward = button(_("Step") + " ›", lambda: self._step(1))
        self.track = named(Track(), _("Position"), "track")
        self.track.valueChanged.connect(lambda notch: player.go(notch / self._notches))
        self.progress = Shortened(steady=True)
        self.progress.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.speed = named(Choice({}), _("Speed"))
        self.speed.setToolTip(_("Speed"))
        self.speed.chosen.connect(player.set_speed)
        self.ask = toggle("?", clicker.toggle_asking, _("Ask the class"))
        before, after = (self.rewind, self.back, self.play, self.forward), (self.speed, self.ask)
        parts = *before, self.track, self.progress, *after
        self._row = hbox(self, *parts, margins=(18, 10, 18, 10), grow=self.track)
        for widget in (*before, *after):
            widget.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def make_brief(self) -> None:
        """For a row that has a clicker's buttons already."""
        self.back.hide()
        self.forward.hide()
        self._row.setContentsMargins(12, 0, 12, 0)

    def make_quiet(self) -> None:
        """For a student, whose main button is Next, and who has no class to ask."""
        self.play.setObjectName("")
        self._asks = False

    def refresh(self) -> None:
        scene, player = self._store.scene, self._player
        self.ask.setChecked(self._store.heading.ask)
        self.ask.setVisible(self._asks and (self.ask.isChecked() or scene.frame().explanation() is not None))
        running = player.busy
        self.play.setText("▮▮ " + _("Pause") if running else "▶ " + _("Play"))
        self.play.setAccessibleName(_("Pause") if running else _("Play"))
        self.play.setEnabled(not scene.halted)
        self.back.setEnabled(scene.position > 0 and scene.pacing.scrubs)
        goes_on = (scene.pacing.endless or scene.position < scene.end) and not scene.halted
        self.forward.setEnabled(goes_on or self._clicker.question)
        self.speed.offer({index: _(speed.label) for index, speed in enumerate(scene.pacing.speeds)})
        self.speed.show_value(player.speed)
        self.speed.setVisible(len(scene.pacing.speeds) > 1)
        self.track.setEnabled(scene.pacing.scrubs)
        if not self.track.isSliderDown():
            self._notches = _NOTCHES_PER_GLIDE if scene.pacing.glides else 1 if scene.pacing.scrubs else 100
            with QSignalBlocker(self.track):
                self.track.setMaximum(round(scene.furthest * self._notches))
                self.track.setValue(round(scene.position * self._notches))
        self.progress.setText(scene.frame().progress())

    def _step(self, direction: int) -> None:
        shift = QApplication.keyboardModifiers() & Qt.KeyboardModifier.ShiftModifier
        self._clicker.step(direction, fine=bool(shift))
