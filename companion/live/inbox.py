from companion.app.inbox import Inbox as Inbox
from companion.app.inbox import Order as Order
