from companion.app.ear import open_ear as open_ear
