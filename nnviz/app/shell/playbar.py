"""The one play bar that every panel uses."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QHBoxLayout, QSizePolicy, QWidget

from nnviz.app.document.player import Player
from nnviz.app.document.store import Store
from nnviz.app.presenting.clicker import Clicker
from nnviz.controls.fields import Choice, Track, button
from nnviz.controls.shortened import Shortened
from nnviz.i18n import _

_NOTCHES_PER_GLIDE = 24


class PlayBar(QWidget):
    def __init__(self, store: Store, player: Player, clicker: Clicker) -> None:
        super().__init__()
        self.setObjectName("playbar")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self._store, self._player, self._clicker = store, player, clicker
        self._notches = 1
        self.rewind = button("↺", player.rewind, _("Back to the start"))
        self.back = button("‹ " + _("Back"), lambda: self._step(-1))
        self.play = button("", player.toggle)
        self.play.setProperty("sign", False)
        self.play.setObjectName("primary")
        self.forward = button(_("Step") + " ›", lambda: self._step(1))
        self.track = Track()
        self.track.setObjectName("track")
        self.track.setAccessibleName(_("Position"))
        self.track.valueChanged.connect(lambda notch: player.go(notch / self._notches))
        self.progress = Shortened(steady=True)
        self.progress.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.speed = Choice({})
        self.speed.setAccessibleName(_("Speed"))
        self.speed.setToolTip(_("Speed"))
        self.speed.chosen.connect(player.set_speed)
        self.ask = button("?", clicker.toggle_asking, _("Ask the class"))
        self.ask.setCheckable(True)
        self._row = layout = QHBoxLayout(self)
        layout.setContentsMargins(18, 10, 18, 10)
        buttons = self.rewind, self.back, self.play, self.forward
        for widget in (*buttons, self.track, self.progress, self.speed, self.ask):
            layout.addWidget(widget, widget is self.track)
            if widget not in (self.track, self.progress):
                widget.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def make_brief(self) -> None:
        """For a row that has a clicker's buttons already."""
        self.back.hide()
        self.forward.hide()
        self._row.setContentsMargins(12, 0, 12, 0)

    def refresh(self) -> None:
        scene, player = self._store.scene, self._player
        self.ask.setChecked(self._store.heading.ask)
        self.ask.setVisible(self._store.heading.ask or scene.frame().explanation() is not None)
        running = player.busy
        self.play.setText("▮▮ " + _("Pause") if running else "▶ " + _("Play"))
        self.play.setAccessibleName(_("Pause") if running else _("Play"))
        self.play.setEnabled(not scene.halted)
        self.back.setEnabled(scene.position > 0 and scene.pacing.scrubs)
        self.forward.setEnabled(
            ((scene.pacing.endless or scene.position < scene.end) and not scene.halted)
            or self._clicker.question
        )
        self.speed.offer({index: _(speed.label) for index, speed in enumerate(scene.pacing.speeds)})
        self.speed.show_value(player.speed)
        self.speed.setVisible(len(scene.pacing.speeds) > 1)
        self.track.setEnabled(scene.pacing.scrubs)
        if not self.track.isSliderDown():
            self._notches = _NOTCHES_PER_GLIDE if scene.pacing.glides else 1 if scene.pacing.scrubs else 100
            self.track.blockSignals(True)
            self.track.setMaximum(round(scene.furthest * self._notches))
            self.track.setValue(round(scene.position * self._notches))
            self.track.blockSignals(False)
        self.progress.setText(scene.frame().progress())

    def _step(self, direction: int) -> None:
        self._clicker.step(
            direction, bool(QApplication.keyboardModifiers() & Qt.KeyboardModifier.ShiftModifier)
        )
