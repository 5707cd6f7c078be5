"""Networks, trees and small drawings."""
